#!/bin/bash
# usage: utils/on-hosts.sh HOSTS COMMAND...
#
# Runs a command whose `mpirun` places two ranks on each of several hosts. The
# hosts are network namespaces on a bridge, in a namespace that ends with the
# command, so ranks share memory within a host and use TCP between hosts.

set -euo pipefail

# Open MPI starts its daemon on a host through this script, in place of ssh.
if [[ $1 == --enter ]]; then
  exec ip netns exec "host${2##*.}" \
    unshare --uts bash -c "hostname host${2##*.}; ${*:3}"
fi

if [[ $1 != --inside ]]; then
  exec unshare --map-root-user --net --mount "$0" --inside "$@"
fi

subnet=10.0.0
mount -t tmpfs none /run
ip link set lo up
ip link add bridge up type bridge
ip address add "$subnet.254/24" dev bridge
for host in $(seq "$2"); do
  ip netns add "host$host"
  ip link add "port$host" up master bridge type veth \
    peer name eth0 netns "host$host"
  ip -n "host$host" address add "$subnet.$host/24" dev eth0
  ip -n "host$host" link set eth0 up
  ip -n "host$host" link set lo up
  echo "$subnet.$host slots=2"
done >/run/hosts

OMPI_MCA_plm_rsh_agent="$(realpath "$0") --enter"
export OMPI_MCA_plm_rsh_agent OMPI_MCA_plm_rsh_no_tree_spawn=1 \
  OMPI_MCA_orte_default_hostfile=/run/hosts OMPI_MCA_btl=self,vader,tcp
"${@:3}"
