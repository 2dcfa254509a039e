#!/bin/sh
# Prints what `fabricalc check` reads of one node. It changes nothing, and writes only to its standard output.
# Run it as root if you can: without that, lspci hides PCIe links and ACS, and mlxlink does not run.

host=$(uname -n)

heading() {
    echo "== fabricalc-collect $host: $*"
}

has() {
    command -v "$1" >/dev/null 2>&1
}

# A driver that has lost a device can hang whoever asks it.
patiently() {
    if has timeout; then timeout 60 "$@"; else "$@"; fi 2>&1
}

show() {
    if has "$1"; then
        heading "$@"
        patiently "$@"
    fi
}

show ibstat
show ibdev2netdev
show nvidia-smi topo -m
show nvidia-smi nvlink -s
show amd-smi topology
show lldpctl

# These lines are all that is read, and they leave out serial numbers.
if has lspci; then
    heading lspci -vv
    patiently lspci -vv | grep -E '^[0-9a-f]|Bus: primary|Express \(|LnkCap:|LnkSta:|ACSCtl:|access denied'
fi

if [ "$(id -u)" = 0 ]; then
    for device in /sys/class/infiniband/mlx5_*; do
        [ -e "$device" ] && show mlxlink -d "${device##*/}" -c
    done
fi

heading end
