"""The explorer's addresses. An address holds the whole state of its view, and only saved chains are written."""
