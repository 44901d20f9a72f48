version: v2
modules:
  - path: proto
  - path: services/rooms/proto
lint:
  use:
    - STANDARD
    - COMMENTS
  ignore_only:
    COMMENTS:
      - proto/noughts/internal
      - services/rooms/proto/noughts
breaking:
  use:
    - FILE
