#!/bin/bash
# The half of check_system.sh that runs in the virtual machine, once at each of its two boots.
set -Eeuo pipefail
[ -e /etc/systemd/system/check.service ] || { echo "This runs only in check_system.sh's machine." >&2 && exit 2; }
trap '[ $BASH_SUBSHELL != 0 ] || echo "FAILED at line $LINENO: $BASH_COMMAND" >&2' ERR

ana="Ana O'Neil"
state=/var/lib/edgegait
page=https://192.168.77.2:8421

ok() { echo "ok: $* [$(cut -d. -f1 /proc/uptime) s]"; }
as() { setpriv --reuid "$1" --regid "$1" --init-groups --reset-env "${@:2}"; }
# The owner's shell is older than the install, so it is not in the new group yet.
as_owner() { setpriv --reuid owner --regid owner --clear-groups --reset-env "$@"; }
refused() { ! "$@" >/dev/null 2>&1; }
property() { systemctl show --value --property "$2" "$1"; }
status_says() { { as_owner edgegait status --json || true; } | jq --exit-status "$1"; }
phone() { curl --silent --fail --insecure --cookie /root/cookies --cookie-jar /root/cookies --json "$2" "$page/edgegait/api/$1"; }
phone_lists_ana() { phone people '{}' | grep -F "$ana"; }
ports() { ss --no-header --listening --tcp --udp --numeric; }

# soon COMMAND...: it succeeds within a few minutes, which is long only for a machine that is not emulated.
soon() {
    local deadline=$((SECONDS + 300))
    until "$@" >/dev/null 2>&1; do
        [ $SECONDS -lt $deadline ] || { "$@" && return; } || return 1
        sleep 5
    done
}

# A home network that leads nowhere.
ip link add home type dummy
ip address add 192.168.77.2/24 dev home
ip link set home up

upgrade() {
    systemctl is-active --quiet edgegait
    systemctl service-watchdogs no # for this boot, which has no camera: release 0.1 would be restarted every minute
    as_owner edgegait --version | grep -F 0.1.0 >/dev/null
    cp $state/settings.toml /root/settings.before
    /media/bundle/install.sh --user owner >/root/install.log 2>&1 || { cat /root/install.log && false; }
    tail -n 2 /root/install.log
    [ "$(find /opt/edgegait -maxdepth 1 -name 'release-*' | wc -l)" = 1 ]
    cmp $state/settings.toml /root/settings.before
    as_owner edgegait list --json | jq --exit-status --arg name "$ana" '.name == $name and .walks == 3' >/dev/null
    as_owner edgegait verify "$ana" --from /srv/visit.mp4 >/dev/null
    systemctl is-active --quiet edgegait
    [ -z "$(ports)" ]
    ok "release 0.1 is upgraded with no network; it keeps its settings, knows its resident, and opens no port"
}

turn_the_page_on() {
    local link
    link=$(as_owner edgegait page on --json | jq --raw-output .pairing_link)
    refused phone people '{}'
    phone pair "{\"code\": \"${link##*/}\", \"name\": \"phone\"}" >/dev/null
    soon phone_lists_ana # with no camera yet, the watchdog restarts the service every minute
    [ "$(ls "/proc/$(property edgegait-page MainPID)/root$state")" = page ]
    ok "the owner turns the page on without sudo; it answers a paired phone alone, and can't see the gallery"
}

camera_comes_late() {
    systemctl is-active --quiet edgegait
    [ ! -e /dev/video0 ]
    modprobe vivid
    soon status_says .arriving
    [ "$(property edgegait NRestarts)" = 0 ]
    ok "after a reboot the service is up before the camera's driver, and takes the camera with no restart"
}

page_survives() {
    soon phone status '{}'
    as_owner edgegait doctor --json | jq --exit-status --slurp \
        'all(.result != "failed") and any(.check == "page" and .result == "ok")' >/dev/null ||
        { as_owner edgegait doctor && false; }
    as_owner edgegait page off >/dev/null
    soon refused systemctl is-active edgegait-page
    [ -z "$(ports)" ]
    ok "the page is back after the reboot and knows its phone, doctor passes, and turning the page off closes its port"
}

accounts() {
    as_owner edgegait preview /home/owner/door.png >/dev/null
    [ "$(as reader edgegait verify "$ana" --timeout 1 --json | jq --raw-output .result)" = unsure ]
    [ "$(as guest edgegait verify "$ana" --timeout 1 --json 2>/dev/null | jq --raw-output .result)" = forbidden ]
    for account in guest reader; do
        for command in status events; do refused as $account edgegait $command; done
        refused as $account cat $state/gallery.db
        refused as $account touch $state/new
        refused as $account touch /run/edgegait/new
    done
    ok "the owner can do everything, a reader can only verify, and a guest can do nothing"
}

watchdog() {
    while [ "$(cut -d. -f1 /proc/uptime)" -lt $(($(property edgegait ActiveEnterTimestampMonotonic) / 1000000 + 70)) ]; do
        sleep 5
    done
    [ "$(property edgegait NRestarts)" = 0 ]
    kill -STOP "$(property edgegait MainPID)"
    restarted() { [ "$(property edgegait NRestarts)" = 1 ] && systemctl is-active edgegait; }
    soon restarted
    journalctl --boot --unit edgegait --grep 'Watchdog timeout' --quiet >/dev/null
    soon status_says .arriving
    ok "the watchdog leaves a working service alone, and restarts a frozen one"
}

# A stand-in for picamera2 makes the call that libcamera makes for an unsigned IPA module, and fails in its words.
namespaces() {
    mkdir -p /opt/unsigned /etc/systemd/system/edgegait.service.d
    cat >/opt/unsigned/picamera2.py <<'END'
import subprocess, sys
refused = subprocess.run(["unshare", "--user", "--net", "true"]).returncode
print("Failed to unshare execution context" if refused else "isolated", file=sys.stderr, flush=True)
class Picamera2:
    global_camera_info = list
END
    local drop_in=/etc/systemd/system/edgegait.service.d/override.conf
    printf '%s\n' '[Service]' 'Environment=PYTHONPATH=/opt/unsigned' >$drop_in
    echo 'source = "camera:0"' >$state/settings.toml
    systemctl daemon-reload
    systemctl restart edgegait
    soon journalctl --unit edgegait --grep 'no camera found'
    usermod --append --groups adm owner
    as owner edgegait doctor --report >/root/report.txt
    grep -x '  camera: failed namespaces' /root/report.txt >/dev/null || { cat /root/report.txt && false; }
    echo 'RestrictNamespaces=user net' >>$drop_in
    systemctl daemon-reload
    systemctl restart edgegait
    soon journalctl --unit edgegait --grep '^isolated$'
    ok "doctor recognises a camera that the unit's ban on namespaces stops, and its remedy lifts the ban"
}

by_hand() {
    systemctl stop edgegait
    [ "$(property edgegait Result)" = success ]
    usermod --append --groups video owner
    (exec setpriv --reuid owner --regid owner --init-groups --reset-env edgegait run 2>/root/run.log) &
    soon status_says .arriving
    kill $!
    wait $!
    systemctl start edgegait
    soon status_says .arriving
    ok "the owner can run it by hand while the service is stopped, and the service starts again afterwards"
}

uninstall() {
    refused journalctl --grep "O'Neil|Traceback|SEGV" --quiet
    as_owner edgegait page on >/dev/null
    /opt/edgegait/uninstall.sh >/dev/null
    [ -z "$(ports)$(systemctl list-units --state=active --no-legend 'edgegait*')$(find /etc/systemd -name 'edgegait*' ! -type d)" ]
    for gone in /usr/local/bin/edgegait /opt/edgegait /run/edgegait; do [ ! -e $gone ]; done
    [ -s $state/gallery.db ]
    /media/bundle/scripts/uninstall.sh --purge >/dev/null
    [ ! -e $state ]
    refused id edgegait
    ok "the journal holds no name and no crash; uninstalling stops the page and keeps the gallery, and --purge erases it"
}

if [ ! -e /root/rebooted ]; then
    upgrade
    turn_the_page_on
    touch /root/rebooted
else
    camera_comes_late
    page_survives
    accounts
    watchdog
    by_hand
    namespaces
    uninstall
    echo "All is well."
    systemctl poweroff --force --force
fi
