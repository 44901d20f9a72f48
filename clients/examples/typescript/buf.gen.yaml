# From the project's root: npx buf generate --template clients/examples/typescript/buf.gen.yaml
version: v2
inputs:
  - directory: proto
    paths: [proto/noughts/v1]
plugins:
  - local: protoc-gen-es
    out: clients/examples/typescript/gen
    opt: [target=js+dts, import_extension=js]
