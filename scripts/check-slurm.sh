#!/usr/bin/env bash
# Proves examples/grid.sbatch on a real one-node Slurm: a job array, one task of which is killed and requeued, gives
# the predictions of an unsharded run. The daemons listen on loopback, keep their files in a temporary folder, and are
# stopped at the end. Run it as root, after: apt-get install slurmctld slurmd slurm-client munge iproute2
set -euo pipefail

root=$(cd "$(dirname "$0")/.." && pwd)
work=$(mktemp -d)
chmod 755 "$work"
cd "$work"
export SLURM_CONF=$work/slurm.conf CRAFT_LAB=$root/bin/craft-lab.js
daemons=()

finish() {
  local status=$?
  if [[ -n ${job:-} && $status != 0 ]]; then scancel "$job" && sleep 2 || true; fi
  if ((${#daemons[@]})); then kill "${daemons[@]}" 2>/dev/null && wait || true; fi
  if ((status)); then echo "FAILED. The logs are in $work" >&2; else rm -rf "$work"; fi
}
trap finish EXIT

await() {
  local deadline=$((SECONDS + 300))
  until "$@"; do
    ((SECONDS < deadline)) || { echo "Timed out waiting for: $*" >&2 && return 1; }
    sleep 0.1
  done
}

# NoCtldInAddrAny and NoInAddrAny make the daemons bind the address of the host's name, so they get a name of their own.
start() {
  unshare --uts sh -c 'hostname localhost && exec "$@"' sh "$@" >>daemons.log 2>&1 &
  daemons+=($!)
}

cat >slurm.conf <<CONF
ClusterName=check
SlurmctldHost=localhost(127.0.0.1)
SlurmctldPort=16817
SlurmdPort=16818
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
SlurmUser=root
AuthInfo=socket=$work/munge.socket,cred_expire=5
StateSaveLocation=$work/state
SlurmdSpoolDir=$work/spool
SlurmctldPidFile=$work/slurmctld.pid
SlurmdPidFile=$work/slurmd.pid
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
MpiDefault=none
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SlurmdParameters=config_overrides
NodeName=localhost NodeAddr=127.0.0.1 CPUs=2 RealMemory=4096
PartitionName=all Nodes=localhost Default=YES State=UP
CONF

cat >experiment.json <<'JSON'
{
  "version": 1,
  "markets": [{ "simulation": { "seed": 0 } }],
  "regimes": ["covid"],
  "models": ["craft", "reversal"],
  "seeds": [0, 1, 2],
  "settings": { "k": 9, "length": 3, "window": 20, "rank": 3, "d": 8, "layers": 1, "epochs": 12 }
}
JSON

echo "Running the experiment unsharded"
"$CRAFT_LAB" grid experiment.json --out whole --backend wasm --json >whole.json 2>whole.log

mkdir state spool
mungekey --create --keyfile munge.key
start munged --foreground --key-file munge.key --socket "$work/munge.socket" --pid-file munge.pid --seed-file munge.seed
await test -S munge.socket
start slurmctld -D
start slurmd -D -N localhost
is_idle() { [[ $(sinfo -h -o %t 2>/dev/null) == idle ]]; }
await is_idle
listening=$(ss -Hltn '( sport = 16817 or sport = 16818 )' | awk '{ print $4 }' | sort | xargs)
echo "$(sinfo --version) listens on $listening"
[[ $listening == '127.0.0.1:16817 127.0.0.1:16818' ]]

job=$(sbatch --parsable --array=1-3 --cpus-per-task=1 "$root/examples/grid.sbatch" experiment.json --out sharded --backend wasm)
first=$(node -p 'require("./whole.json").runs[0].key')
await test -f "sharded/$first.checkpoint"

is_in() { [[ $(squeue -h -t all -j "${job}_1" -o %T) == "$1" ]]; }
scancel --batch --signal=KILL "${job}_1"
has_ended() { is_in FAILED || is_in CANCELLED; }
await has_ended
test ! -e "sharded/$first.craft"
echo "Killed task 1 in the middle of a run"
scontrol requeue "${job}_1"
await is_in PENDING
scontrol update "JobId=${job}_1" StartTime=now

is_over() { [[ -z $(squeue -h) ]]; }
await is_over
[[ $(squeue -h -t all -r -o %T | xargs) == 'COMPLETED COMPLETED COMPLETED' ]]
scontrol show job "${job}_1" | grep -o 'Restarts=1'
grep 'goes on from its checkpoint' "craft-lab-${job}_1.log"

node - <<'JS'
const { deepStrictEqual } = require('node:assert');
const { readdirSync, readFileSync } = require('node:fs');
const { gunzipSync } = require('node:zlib');
const read = (folder) =>
  readdirSync(folder).sort().map((name) => {
    const { test, training } = JSON.parse(gunzipSync(readFileSync(`${folder}/${name}`))).run;
    return [name, test, training?.weights];
  });
deepStrictEqual(read('whole').length, 4);
deepStrictEqual(read('sharded'), read('whole'));
console.log('PASSED: the four sharded runs have the weights and predictions of the unsharded ones, bit for bit.');
JS
