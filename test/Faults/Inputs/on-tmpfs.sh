#!/bin/bash
# usage: on-tmpfs.sh FOLDER SIZE COMMAND...
#
# Runs a command for at most PATIENCE seconds with an empty file system of
# that size on the folder, then prints its status and what it left there.

mount -t tmpfs -o "size=$2" none "$1"
timeout "$PATIENCE" "${@:3}" 2>&1
echo "status $?"
echo "left: [$(ls -A "$1")]"
