# shellcheck shell=bash
# Installs what scripts/test needs, or says what it cannot. Sourced from the project's root.

TOOLS=$(realpath -m "${CARGO_TARGET_DIR:-target}")/tools
PATH=$PWD/node_modules/.bin:$TOOLS/python/bin:$PATH:/usr/sbin:$TOOLS/prometheus/usr/bin
PATH=$PATH:$TOOLS/pgbouncer/usr/sbin:$TOOLS/helm/bin

has() { command -v "$1" >/dev/null; }
step() { printf '\n== %s\n' "$*"; }
fail() {
  echo "scripts/test: $*" >&2
  exit 1
}

apt_get() {
  local as_root=()
  has apt-get || return 1
  if [ "$(id -u)" != 0 ]; then
    has sudo || return 1
    as_root=(sudo)
  fi
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get -qq "$@"
}

apt_install() {
  step "installing $*"
  apt_get update && apt_get install -y --no-install-recommends "$@" >/dev/null
}

# Unpacks a package's files under $TOOLS/FOLDER, and runs none of its scripts.
apt_unpack() (
  mkdir -p "$TOOLS/$1" && cd "$TOOLS/$1" && apt-get -qq download "$2" &&
    dpkg-deb --extract "$2"_*.deb . && rm "$2"_*.deb
)

install_system_packages() {
  local pair packages=()
  for pair in cc:build-essential chromium:chromium curl:curl faketime:faketime jq:jq nginx:nginx-light \
    npm:npm python3:python3-venv shellcheck:shellcheck nats-server:nats-server haproxy:haproxy \
    docker-compose:docker-compose godot3-server:godot3-server openssl:openssl wget:wget; do
    has "${pair%:*}" || packages+=("${pair#*:}")
  done
  has initdb || compgen -G '/usr/lib/postgresql/*/bin/initdb' >/dev/null || packages+=(postgresql)
  [ -z "$(LD_PRELOAD=libnss_wrapper.so env true 2>&1)" ] || packages+=(libnss-wrapper)
  # A browser with no font draws no text.
  [[ ${packages[*]} != *chromium* ]] || packages+=(fonts-dejavu-core)
  [ ${#packages[@]} = 0 ] || apt_install "${packages[@]}" ||
    fail "these cannot be installed from here; install your system's packages for: ${packages[*]}"
  has chromium-headless-shell || apt_install chromium-headless-shell || echo "Chromium itself will do, but more slowly."
}

# Installing the package would start a server that listens on every address.
install_prometheus() {
  has prometheus && has promtool && return
  step "unpacking prometheus"
  # Later releases of Debian have promtool in a package of its own.
  { apt_get update && apt_unpack prometheus prometheus && { has promtool || apt_unpack prometheus promtool; }; } ||
    fail "prometheus and promtool cannot be fetched from here; put them on your path"
}

# Installing the package would start a server, so only its dependencies are installed.
install_pgbouncer() {
  has pgbouncer && return
  step "unpacking pgbouncer"
  {
    apt_get update &&
      apt_get satisfy -y --no-install-recommends \
        "$(apt-cache show --no-all-versions pgbouncer | sed -n 's/^Depends: //p')" >/dev/null &&
      apt_unpack pgbouncer pgbouncer
  } || fail "pgbouncer cannot be fetched from here; put it on your path"
}

# Debian has no package of it.
install_helm() {
  has helm && return
  step "installing helm"
  { has micromamba && micromamba create --quiet --yes --prefix "$TOOLS/helm" --channel conda-forge kubernetes-helm; } ||
    fail "helm cannot be fetched from here; put it on your path, or micromamba, which can install it"
}

install_rust_components() {
  local pair
  has cargo || fail "cargo is missing; install Rust 1.95 or later from https://rustup.rs"
  for pair in fmt:rustfmt clippy:clippy; do
    cargo "${pair%:*}" --version >/dev/null 2>&1 || rustup component add "${pair#*:}" ||
      fail "${pair#*:} is missing; add it to your Rust toolchain"
  done
}

install_node_packages() {
  node -e 'const [major, minor] = process.versions.node.split("."); process.exit(+(major * 100 + +minor < 2019))' ||
    fail "Node.js $(node --version) is too old; install 20.19 or later"
  local folder flags
  for folder in . bench/peers; do
    # The peers are only type-checked, so their programs are left out.
    [ $folder = . ] && flags=() || flags=(--omit=optional)
    [ ! $folder/node_modules/.package-lock.json -nt $folder/package-lock.json ] || continue
    step "installing the Node.js packages in $folder"
    (cd $folder && npm ci --silent --no-audit --no-fund --ignore-scripts "${flags[@]}") || fail "npm ci failed; run it to see why"
  done
}

install_python_packages() {
  local installed=$TOOLS/python/installed wanted
  wanted=$(cat tests/web/requirements.txt clients/examples/python/requirements.txt)
  if [ "$(cat "$installed" 2>/dev/null)" != "$wanted" ]; then
    step "installing the Python packages"
    python3 -m venv "$TOOLS/python" || { apt_install python3-venv && python3 -m venv "$TOOLS/python"; } ||
      fail "Python cannot make a virtual environment; install your system's python3-venv"
    "$TOOLS/python/bin/pip" install --quiet --disable-pip-version-check --requirement tests/web/requirements.txt
    echo "$wanted" >"$installed"
    hash -r
  fi
}

install_tools() {
  [ "$(uname)" = Linux ] || fail "the tests need Linux, for its loopback range and prlimit; use a container"
  install_system_packages
  install_prometheus
  install_pgbouncer
  install_helm
  install_rust_components
  install_node_packages
  install_python_packages
}
