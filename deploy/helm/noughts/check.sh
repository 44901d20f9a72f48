#!/bin/sh
# Fails if the settings would stop a start, or if this image would migrate under running pods.
# Usage: check.sh NAME-OF-THE-PODS [FLAG]...
set -eu
pods=$1
shift

refuse() {
  echo "$*" >&2
  exit 1
}

report=$(noughts check "$@") || refuse "$report"
echo "$report"
case $report in
  *"was not checked"*) refuse "without the database, the check cannot tell whether this image migrates it" ;;
  *"will migrate"*) ;;
  *) exit 0 ;;
esac

getent hosts kubernetes.default.svc >/dev/null ||
  refuse "DNS does not answer, so the check cannot tell whether pods are running; try again"
! getent hosts "$pods" >/dev/null ||
  refuse "this image migrates the database, and pods are still running: upgrade with --set stopped=true," \
    "wait until they are gone, back up, and upgrade again with --set stopped=false"
