#!/usr/bin/env bash
# Checks the C: its format, its warnings, and its tests under the address and undefined-behaviour
# sanitizers. It needs gcc, since Zig ships no address sanitizer. Arguments go to pytest.
set -euo pipefail
cd "$(dirname "$0")/.."
runtime=planner/compiler/runtime
search=planner/explore/native
lanes=planner/learning/native

.venv/bin/clang-format --dry-run --Werror {$runtime,$search,$lanes}/*.[ch] experiments/stepping/*.c
gcc -std=gnu11 -Wall -Wextra -Werror -fsyntax-only -I$runtime {$runtime,$search,$lanes}/*.c

# Nothing is inlined, since instrumenting every copy takes minutes for one file.
sanitizers="-fsanitize=address,undefined -fno-sanitize-recover=all"
export PLANNER_CC="gcc -g1 $sanitizers -fno-inline -Dalways_inline=unused"
# CPython never frees all that it holds, so leaks are not looked for.
export ASAN_OPTIONS=detect_leaks=0
# The sanitizer must find the C++ library at its start, since some extensions throw exceptions.
export LD_PRELOAD="$(gcc -print-file-name=libasan.so) $(gcc -print-file-name=libstdc++.so.6)"
exec .venv/bin/python -m pytest --capture=sys "$@" \
  tests/test_compiled_{operations,programs}.py tests/test_search_parts.py \
  tests/test_compiled_games.py tests/test_proofs.py::test_merged_clicks_lead_where_all_clicks_lead \
  tests/test_environment.py::test_plays_that_share_a_machine_each_match_the_toolkit -k "not fault"
