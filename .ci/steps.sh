# shellcheck shell=bash
# Runs steps side by side. The step NAME is the function step_NAME, which ends at its first failing command.
# A failure stops no other step, so that one run reports all that is wrong.

readonly STEPS_AT_ONCE=2 LOGS=ci.out

defined=()
declare -A predecessors=()
# Of each chosen step: waiting, running, passed, FAILED or STOPPED.
declare -A state=()
# Of each running step: its process id, which is also the id of its process group.
declare -A process=()

# Usage: define STEP [PREDECESSOR...]
define() {
  defined+=("$1")
  predecessors[$1]="${*:2}"
}

has_failed() {
  [[ ${state[$1]-} == FAILED ]]
}

clock() {
  printf '%d:%02d' $(($1 / 60)) $(($1 % 60))
}

announce() {
  printf '==> %s %s\n' "$(clock "$SECONDS")" "$*"
}

choose() {
  local step
  for step; do
    if [[ -z $step || -z ${predecessors[$step]+defined} ]]; then
      echo "there is no step \"$step\"; choose from: ${defined[*]}" >&2
      exit 2
    fi
    state[$step]=waiting
  done
}

# A predecessor that was not chosen holds nothing up, but its own predecessors do.
is_ready() {
  local step
  for step in ${predecessors[$1]}; do
    [[ ${state[$step]-} != waiting && ${state[$step]-} != running ]] || return 1
    is_ready "$step" || return 1
  done
}

run_logged() {
  (
    set -e
    "step_$1"
  ) >"$LOGS/$1.log" 2>&1
}

start() {
  announce "$1 started"
  # Job control gives the step a process group of its own.
  set -m
  (
    set +e
    TIMEFORMAT='%0R %0U %0S'
    time run_logged "$1"
  ) </dev/null 2>"$LOGS/$1.time" &
  set +m
  process[$1]=$!
  state[$1]=running
}

start_ready_steps() {
  local step
  for step in "${defined[@]}"; do
    if [[ ${state[$step]-} == waiting ]] && ((${#process[@]} < STEPS_AT_ONCE)) && is_ready "$step"; then start "$step"; fi
  done
}

# Records how a step ended, and kills whatever it left running.
finish() {
  local step=$1 outcome=$2
  kill -s KILL -- "-${process[$step]}" 2>/dev/null || true
  unset "process[$step]"
  state[$step]=$outcome
  announce "$step $outcome"
  # The other logs are printed last, where a reader looks first.
  if [[ $outcome == passed ]]; then cat "$LOGS/$step.log"; fi
}

finish_ended_steps() {
  local step
  for step in "${!process[@]}"; do
    if kill -s 0 "${process[$step]}" 2>/dev/null; then continue; fi
    if wait "${process[$step]}"; then finish "$step" passed; else finish "$step" FAILED; fi
  done
}

print_failures() {
  local step
  for step in "${defined[@]}"; do
    [[ ${state[$step]-} == FAILED || ${state[$step]-} == STOPPED ]] || continue
    printf '\n==> the output of %s, which %s\n' "$step" "${state[$step]}"
    cat "$LOGS/$step.log"
  done
}

print_times() {
  local row='%-10s %-8s %6s %6s\n' step elapsed user system
  # shellcheck disable=SC2059 # The format is the constant above.
  {
    printf "\n$row" step result time CPU
    for step in "${defined[@]}"; do
      case ${state[$step]-} in
      passed | FAILED)
        read -r elapsed user system < <(tail -n 1 "$LOGS/$step.time") || true
        printf "$row" "$step" "${state[$step]}" "$(clock "${elapsed:-0}")" "$(clock $((user + system)))"
        ;;
      waiting | STOPPED) printf "$row" "$step" "${state[$step]}" '' '' ;;
      esac
    done
    printf "$row" total '' "$(clock "$SECONDS")" ''
  }
}

# It is open to all, as /tmp is, since some tests run programs as other users.
use_own_temporary_folder() {
  scratch="$(mktemp -d)"
  chmod 1777 "$scratch"
  export TMPDIR=$scratch
}

stop_and_report() {
  local step
  for step in "${!process[@]}"; do finish "$step" STOPPED; done
  print_failures
  print_times
  rm -rf "$scratch"
}

# Runs the named steps, or all of them, and fails unless each passes.
run_steps() {
  if (($# == 0)); then choose "${defined[@]}"; else choose "$@"; fi
  mkdir -p "$LOGS"
  use_own_temporary_folder
  trap stop_and_report EXIT
  trap 'exit 1' HUP INT TERM

  start_ready_steps
  while ((${#process[@]} > 0)); do
    sleep 0.5
    finish_ended_steps
    start_ready_steps
  done

  local outcome
  for outcome in "${state[@]}"; do
    [[ $outcome == passed ]] || exit 1
  done
}
