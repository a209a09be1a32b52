#!/bin/bash
# Stands in for `claude` or `codex`. It hands each call to scripted-agent.ts through files and named pipes,
# which work across network namespaces, and prints what it is told to.
provider=${0##*/}
folder=${0%/*}/..

case "$1 $2" in
  'auth status')
    [ -e "$folder/logged-out" ] && echo '{"loggedIn":false,"authMethod":"none"}' && exit 1
    echo '{"loggedIn":true,"authMethod":"claude.ai"}' && exit 0 ;;
  'login status')
    [ -e "$folder/logged-out" ] && echo 'Not logged in' >&2 && exit 1
    echo 'Logged in using ChatGPT' >&2 && exit 0 ;;
  'sandbox '*) exit 0 ;;
  '--version '*) echo "0.0.0 (scripted $provider)" && exit 0 ;;
esac

interrupt() {
  [ "$provider" = claude ] || exit 1
  echo '{"type":"result","subtype":"error_during_execution","is_error":true}'
  exit 0
}
trap interrupt INT

call=$folder/calls/$$-$RANDOM
printf '%s\0' "$provider" "$PWD" "$@" >"$call.args"
for name in $(compgen -e); do printf '%s=%s\0' "$name" "${!name}"; done >"$call.env"
cat >"$call.stdin"
mkfifo "$call.alive" "$call.orders"

# The script sees this pipe close when the process ends, however it ends.
exec 3<>"$call.alive"
[ -p "$folder/inbox" ] || exit 1
echo "${call##*/}" >"$folder/inbox"

while read -r order text <&4; do
  case $order in
    print) printf '%s\n' "$text" ;;
    run) eval "$(printf '%b' "$text")" 3>&- 4<&- ;;
  esac
done 4<"$call.orders"
exit 1
