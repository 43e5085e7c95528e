#!/bin/sh
':' //; # This file is both sh and JavaScript, since a run that began before it was put in place hands it to Node.
':' //; _file=$0 _os=darwin; [ ! -d /proc/self ] || _os=linux
':' //; follow() { _to=$(readlink "$_file" 2>/dev/null) || return; [ -z "${_to%%/*}" ] || _to=${_file%/*}/$_to; }
':' //; while [ -h "$_file" ] && follow; do _file=$_to; done
':' //; [ -x "${_file%/*}/$_os/dotpack" ] && exec "${_file%/*}/$_os/dotpack" "$@"
':' //; exec node "$0" "$@"
require("../launch.js");
