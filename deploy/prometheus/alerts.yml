# Each expression ends with its threshold, which the tests take off to try the rest on real metrics.
groups:
  - name: noughts
    rules:
      - alert: ServiceDown
        expr: sum by (service) (up{job="noughts"}) == 0
        for: 1m
        labels: { severity: critical }
        annotations:
          summary: No replica of {{ $labels.service }} answers.
          action: Read the end of its log for why it stopped, and start it again.

      - alert: ReplicaDown
        expr: up{job="noughts"} == 0
        for: 5m
        labels: { severity: warning }
        annotations:
          summary: "{{ $labels.instance }} does not answer."
          action: Read its log and start it again. If it is gone for good, take it out of prometheus.yml.

      - alert: ReplicaKeepsRestarting
        expr: resets(process_cpu_time_seconds_total{job="noughts"}[15m]) > 2
        labels: { severity: warning }
        annotations:
          summary: "{{ $labels.instance }} restarted {{ $value }} times in 15 minutes."
          action: Read its log from before a restart. If that shows no error, see if it ran out of memory.

      - alert: ProcessStalls
        expr: sum by (instance) (increase(noughts_process_stall_time_seconds_total[10m])) > 5
        labels: { severity: warning }
        annotations:
          summary: "{{ $labels.instance }} could not run for {{ $value | humanizeDuration }} of the last 10 minutes."
          action: >-
            Search its log for "this process stalled for". At those times, look for a CPU limit that
            throttled it, swapping, or a paused machine, and give it more CPU or memory.

      # A process counts the outage that its start ends before its first scrape, where `increase`
      # misses it. So a new process, known by its new `target_info`, counts with its whole value.
      - alert: OutageGivenBack
        expr: >-
          sum(
          noughts_outage_time_seconds_total and on (instance) (target_info unless last_over_time(target_info[1h] offset 15m))
          or increase(noughts_outage_time_seconds_total[15m]))
          > 10
        labels: { severity: warning }
        annotations:
          summary: Nobody could move for {{ $value | humanizeDuration }}. Games have been given the time back.
          action: >-
            Search the log of rooms for "nobody could move", which marks the outage's end. Unless you
            stopped the server, look just before it for a restart, a stall or a database failure.

      - alert: ConnectionsShed
        expr: sum by (instance) (increase(noughts_connections_shed_total[10m])) > 0
        labels: { severity: warning }
        annotations:
          summary: "{{ $labels.instance }} turns connections away, since it is near its limit on open files."
          action: >-
            Raise its hard limit on open files (ulimit -n, ulimits in Compose, or LimitNOFILE in
            systemd), and restart it.

      # An unknown method is left out, since any caller can ask for one. Failures come from their
      # counter on both sides, since a rate misses the value that starts a histogram's series.
      - alert: CallsFail
        expr: >-
          sum(rate(noughts_calls_failed_total{noughts_service="gateway", error_type!="UNIMPLEMENTED"}[5m]))
          / (sum(rate(noughts_calls_failed_total{noughts_service="gateway"}[5m]))
          + (sum(rate(rpc_server_call_duration_seconds_count{noughts_service="gateway", error_type=""}[5m])) or vector(0)))
          > 0.01
        for: 5m
        labels: { severity: critical }
        annotations:
          summary: The server fails {{ $value | humanizePercentage }} of players' calls.
          action: >-
            Open a failed trace from the health dashboard, and read the log of the deepest service
            that failed in it. A line with "waiting for" names what that service cannot reach.

      - alert: MovesSlow
        expr: >-
          histogram_quantile(0.99, sum by (le) (rate(
          rpc_server_call_duration_seconds_bucket{noughts_service="gateway", rpc_method="noughts.v1.RoomService/MakeMove"}[5m])))
          > 0.25
        for: 10m
        labels: { severity: warning }
        annotations:
          summary: One move in a hundred takes over {{ $value | humanizeDuration }}.
          action: >-
            Open a slow move from the games dashboard. If the time is in the commit, look at the
            database. If not, add a replica of the service that is short of CPU.

      - alert: CommitsFail
        expr: sum by (instance) (rate(noughts_commits_failed_total[2m])) > 0
        for: 3m
        labels: { severity: critical }
        annotations:
          summary: "{{ $labels.instance }} cannot store moves."
          action: >-
            Read the database's error in its log. Check that the database is up, is the primary,
            and has disk space.

      - alert: CommitsSlow
        expr: histogram_quantile(0.99, sum by (le) (rate(noughts_commit_duration_seconds_bucket[5m]))) > 0.1
        for: 10m
        labels: { severity: warning }
        annotations:
          summary: One commit in a hundred takes over {{ $value | humanizeDuration }}.
          action: Check the database's disk, its locks, and the lag of any synchronous standby.

      # One held-up commit delays every move behind it, yet is too rare to move the 99th percentile.
      - alert: CommitsStall
        expr: >-
          sum by (instance) (increase(noughts_commit_duration_seconds_count[10m]))
          - sum by (instance) (increase(noughts_commit_duration_seconds_bucket{le="0.5"}[10m]))
          > 3
        labels: { severity: warning }
        annotations:
          summary: '{{ $labels.instance }} had {{ $value | printf "%.0f" }} commits of over 500 ms in 10 minutes.'
          action: >-
            Search its log for "commits are slow". At those times, look in the database for another
            program's lock, a busy disk, or a synchronous standby that lagged.

      - alert: WorkOverdue
        expr: max(noughts_work_oldest_age_seconds) > 30
        for: 2m
        labels: { severity: warning }
        annotations:
          summary: A computer's move, a timeout or an idle close is {{ $value | humanizeDuration }} late.
          action: >-
            Check that opponent is up and that rooms can reach it. Then search the log of rooms for
            "the room's job failed", which gives the room and the cause.

      - alert: ResultsUncounted
        expr: max(noughts_outbox_oldest_age_seconds) > 60
        for: 5m
        labels: { severity: warning }
        annotations:
          summary: A rated game has waited {{ $value | humanizeDuration }} to be counted.
          action: Check that matchmaking is up, and can reach rooms and its database. Nothing is lost meanwhile.

      - alert: FeedLags
        expr: max(noughts_feed_lag_seconds{noughts_feed_reader="api"}) > 60
        for: 5m
        labels: { severity: warning }
        annotations:
          summary: A finished game has waited {{ $value | humanizeDuration }} to enter the feed of results.
          action: >-
            Read the log of rooms for a database error, and look in the database for a transaction that
            holds a lock. Ratings, histories and webhooks wait too, but nothing is lost.

      - alert: WebhookResultsLag
        expr: max(noughts_feed_lag_seconds{noughts_feed_reader="webhook"}) > 60
        for: 5m
        labels: { severity: warning }
        annotations:
          summary: A result has waited {{ $value | humanizeDuration }} to be handed to the notifier.
          action: >-
            Check that matchmaking and the notifier are up, and that matchmaking has --webhook-results on
            and can reach rooms and the notifier. Nothing is lost meanwhile.

      # Any player can subscribe an endpoint that fails, so both push alerts divide by 200 tries or
      # more. The threshold here is low, since one push service may be alone in refusing.
      - alert: PushesRefused
        expr: >-
          sum(increase(noughts_notices_total{noughts_notice_channel="push", noughts_notice_outcome="refused"}[1h]))
          / clamp_min(sum(increase(noughts_notices_total{noughts_notice_channel="push", noughts_notice_outcome=~"refused|delivered"}[1h])), 200)
          > 0.1
        for: 5m
        labels: { severity: warning }
        annotations:
          summary: Push services refuse the server's signature on at least {{ $value | humanizePercentage }} of pushes.
          action: >-
            Search the notifier's log for "refuses our pushes". If it names a real push service, set
            --push-contact to a mailto: address of yours.

      - alert: PushesFail
        expr: >-
          sum(increase(noughts_notices_total{noughts_notice_channel="push", noughts_notice_outcome="failed"}[1h]))
          / clamp_min(sum(increase(noughts_notices_total{noughts_notice_channel="push", noughts_notice_outcome=~"failed|delivered"}[1h])), 200)
          > 0.5
        for: 5m
        labels: { severity: warning }
        annotations:
          summary: At least {{ $value | humanizePercentage }} of pushes fail.
          action: >-
            Check that the notifier can reach rooms and the internet. With RUST_LOG=noughts=debug, its
            log gives the cause after "a notice was not delivered".

      - alert: WebhookFails
        expr: >-
          sum(rate(noughts_notices_total{noughts_notice_channel="webhook", noughts_notice_outcome="failed"}[10m]))
          / sum(rate(noughts_notices_total{noughts_notice_channel="webhook", noughts_notice_outcome=~"failed|delivered"}[10m]))
          > 0.5
        for: 5m
        labels: { severity: warning }
        annotations:
          summary: "{{ $value | humanizePercentage }} of webhooks fail."
          action: Search the notifier's log for "the webhook failed", and mend the receiver. Each is retried for a day.

      - alert: NatsDisconnected
        expr: noughts_nats_connected == 0
        for: 5m
        labels: { severity: warning }
        annotations:
          summary: "{{ $labels.instance }} has no NATS, so news from other replicas is up to a second late."
          action: Start NATS, or correct the address and password in the nats setting. Nothing is lost meanwhile.
