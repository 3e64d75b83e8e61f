"""Stories in and out: `ingest`, `remove` and `watch`, identity and versions."""
