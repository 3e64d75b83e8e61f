# Neo4j and the storygraph command. There is no built-in password:
#
#   export NEO4J_PASSWORD=...   # 8 characters or more, with no slash and no leading -
#   docker compose -f docker/compose.yaml up --detach --wait
#   docker compose -f docker/compose.yaml run --rm storygraph ingest news.csv
name: storygraph

services:
  neo4j:
    image: neo4j:5.26.30-community
    restart: unless-stopped
    ports:
      - 127.0.0.1:7474:7474 # the Browser
      - 127.0.0.1:7687:7687 # Bolt
    environment:
      NEO4J_AUTH: neo4j/${NEO4J_PASSWORD:?Set NEO4J_PASSWORD to a password of 8 characters or more}
      NEO4J_server_memory_heap_max__size: ${STORYGRAPH_HEAP:-1g}
      NEO4J_server_memory_pagecache_size: ${STORYGRAPH_PAGE_CACHE:-512m}
      NEO4J_dbms_usage__report_enabled: "false"
      NEO4J_client_allow__telemetry: "false"
    volumes:
      - data:/data
    healthcheck:
      test: ["CMD-SHELL", 'NEO4J_USERNAME=neo4j NEO4J_PASSWORD="$${NEO4J_AUTH#neo4j/}" cypher-shell "RETURN 1"']
      interval: 15s
      timeout: 15s
      retries: 5
      start_period: 60s

  storygraph:
    build:
      context: ..
      dockerfile: docker/Dockerfile
    profiles: [cli] # so that `up` starts only the database
    depends_on:
      neo4j:
        condition: service_healthy
    # Set STORYGRAPH_USER=$(id -u):$(id -g) to read private files, and to own the files that it writes.
    user: ${STORYGRAPH_USER:-1000:1000}
    environment:
      STORYGRAPH_DB: bolt://neo4j:7687
      NEO4J_PASSWORD: ${NEO4J_PASSWORD:?Set NEO4J_PASSWORD to a password of 8 characters or more}
    volumes:
      - ${STORYGRAPH_FOLDER:-${PWD:-.}}:/data
      - compiled:/cache

volumes:
  data:
  compiled:
