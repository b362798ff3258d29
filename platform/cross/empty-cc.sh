#!/usr/bin/env bash
# Stands in for a C compiler: it makes the output file, with nothing in it.
while (($#)); do
  case $1 in
    -o) : >"$2" ;;
    -Fo*) : >"${1#-Fo}" ;;
  esac
  shift
done
