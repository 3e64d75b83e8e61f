"""Events into storylines, their names, and the edges between events. These take arrays and know no store."""
