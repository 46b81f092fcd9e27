# A one-machine stack for trying claimstream. Only the desk asks for a password, so every port is on loopback.
name: claimstream

x-claimstream: &claimstream
  build:
    context: .
    dockerfile: deploy/Dockerfile
  environment: &environment
    CLAIMSTREAM_KIBANA_URL: http://kibana:5601
    CLAIMSTREAM_KAFKA_BROKERS: kafka:19092
    CLAIMSTREAM_SEARCH_URL: http://elasticsearch:9200
    CLAIMSTREAM_METRICS_HOST: 0.0.0.0
    CLAIMSTREAM_METRICS_PORT: "9464"
  volumes:
    - models:/cache
  init: true
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]

x-worker: &worker
  <<: *claimstream
  restart: unless-stopped
  stop_grace_period: 60s # to finish the batch in hand
  depends_on:
    kafka: { condition: service_healthy }
    elasticsearch: { condition: service_healthy }
    demo-evidence: { condition: service_completed_successfully }
    demo-posts: { condition: service_completed_successfully }
  healthcheck:
    test:
      - CMD
      - python
      - -c
      - >-
        from urllib.request import ProxyHandler, build_opener;
        [build_opener(ProxyHandler({})).open('http://127.0.0.1:9464/' + route, timeout=10)
        for route in ('ready', 'health')]
    interval: 15s
    timeout: 25s
    retries: 4
    start_period: 15m # the first start downloads the models

services:
  kafka:
    image: apache/kafka:4.3.1
    restart: unless-stopped
    environment:
      KAFKA_NODE_ID: "1"
      KAFKA_PROCESS_ROLES: broker,controller
      KAFKA_CONTROLLER_QUORUM_VOTERS: 1@kafka:9093
      KAFKA_LISTENERS: INTERNAL://:19092,HOST://:9092,CONTROLLER://:9093
      KAFKA_ADVERTISED_LISTENERS: INTERNAL://kafka:19092,HOST://127.0.0.1:9092
      KAFKA_LISTENER_SECURITY_PROTOCOL_MAP: INTERNAL:PLAINTEXT,HOST:PLAINTEXT,CONTROLLER:PLAINTEXT
      KAFKA_INTER_BROKER_LISTENER_NAME: INTERNAL
      KAFKA_CONTROLLER_LISTENER_NAMES: CONTROLLER
      KAFKA_OFFSETS_TOPIC_REPLICATION_FACTOR: "1"
      KAFKA_OFFSETS_TOPIC_NUM_PARTITIONS: "3"
      KAFKA_TRANSACTION_STATE_LOG_REPLICATION_FACTOR: "1"
      KAFKA_TRANSACTION_STATE_LOG_MIN_ISR: "1"
      KAFKA_GROUP_INITIAL_REBALANCE_DELAY_MS: "0"
      KAFKA_AUTO_CREATE_TOPICS_ENABLE: "false"
      KAFKA_LOG_DIRS: /var/lib/kafka/data
    ports: ["127.0.0.1:9092:9092"]
    volumes:
      - kafka:/var/lib/kafka/data
    healthcheck:
      test: [CMD, bash, -c, "exec 3<>/dev/tcp/127.0.0.1/9092"]
      interval: 5s
      retries: 6
      start_period: 2m

  elasticsearch:
    image: elasticsearch:9.5.2
    restart: unless-stopped
    environment:
      discovery.type: single-node
      xpack.security.enabled: "false"
      xpack.license.self_generated.type: basic
      # By default a disk that is 95% full turns the indices read-only, however many gigabytes are left.
      cluster.routing.allocation.disk.watermark.low: 2gb
      cluster.routing.allocation.disk.watermark.high: 1gb
      cluster.routing.allocation.disk.watermark.flood_stage: 500mb
      ES_JAVA_OPTS: -Xms1g -Xmx1g
    ports: ["127.0.0.1:9200:9200"]
    volumes:
      - elasticsearch:/usr/share/elasticsearch/data
    healthcheck:
      test: [CMD, curl, -fsS, --noproxy, "*", "http://127.0.0.1:9200/_cluster/health?wait_for_status=yellow&timeout=5s"]
      interval: 10s
      retries: 6
      start_period: 3m

  kibana:
    image: kibana:9.5.2
    restart: unless-stopped
    environment:
      ELASTICSEARCH_HOSTS: http://elasticsearch:9200
    ports: ["127.0.0.1:5601:5601"]
    depends_on:
      elasticsearch: { condition: service_healthy }
    healthcheck:
      test: [CMD, curl, -fsS, --noproxy, "*", "http://127.0.0.1:5601/api/status"]
      interval: 15s
      retries: 6
      start_period: 5m

  prometheus:
    image: prom/prometheus:v3.13.2
    restart: unless-stopped
    ports: ["127.0.0.1:9090:9090"]
    volumes:
      - ./deploy/prometheus:/etc/prometheus:ro
      - prometheus:/prometheus
    depends_on: # `up --wait` counts an exit as a failure, unless a service waits for it
      dashboards: { condition: service_completed_successfully, required: false }
    healthcheck:
      test: [CMD, wget, -Y, "off", -qO-, "http://127.0.0.1:9090/-/ready"]
      interval: 10s
      retries: 6
      start_period: 1m

  # These three run once and exit. Running them again adds nothing.
  dashboards:
    <<: *claimstream
    command: [kibana, --wait, "300"]
    depends_on:
      kibana: { condition: service_healthy }

  demo-evidence:
    <<: *claimstream
    command: [evidence, add, /examples/evidence.jsonl, --name, examples]
    depends_on:
      elasticsearch: { condition: service_healthy }

  demo-posts:
    <<: *claimstream
    command: [publish, /examples/posts.jsonl, /examples/debate.vtt]
    depends_on:
      kafka: { condition: service_healthy }

  worker:
    <<: *worker
    command:
      - worker
      - --stage=segment
      - --stage=checkworthiness
      - --stage=subjectivity
      - --stage=quantities
      - --stage=narratives
      - --stage=store
      - --stage=alerts
      - --stage=store-transcripts
      - --stage=store-receipts
      - --stage=store-dead-letters

  # The dear stages. For more of them: docker compose up -d --scale verifier=3
  verifier:
    <<: *worker
    command: [worker, --stage=verify-numbers, --stage=verify-text]

  # In a container the desk listens beyond loopback, so it needs a token:
  #   export CLAIMSTREAM_DESK_TOKEN=$(openssl rand -hex 24); docker compose --profile desk up --wait
  desk:
    <<: *worker
    profiles: [desk]
    command: [serve, --host, 0.0.0.0, --port, "8000"]
    environment:
      <<: *environment
      CLAIMSTREAM_DESK_TOKEN: ${CLAIMSTREAM_DESK_TOKEN:-}
    ports: ["127.0.0.1:8000:8000"]
    healthcheck:
      test:
        - CMD
        - python
        - -c
        - >-
          from urllib.request import ProxyHandler, build_opener;
          build_opener(ProxyHandler({})).open('http://127.0.0.1:8000/', timeout=10)
      interval: 15s
      retries: 4
      start_period: 2m

volumes:
  elasticsearch:
  kafka:
  models:
  prometheus:
