#!/usr/bin/env bash
# Runs an experiment file as a Slurm job array, one shard to a task:
#
#   sbatch --array=1-40 grid.sbatch experiment.json --out results [any other flags of `craft-lab grid`]
#
# A task that is killed, preempted or out of time loses at most the epochs under way: requeue it, or submit the same
# line again. To submit only some tasks, give the size of the whole array: SHARDS=40 sbatch --array=7,12 …
# CRAFT_LAB is the command's path, if that is not on the PATH.
#
#SBATCH --job-name=craft-lab
#SBATCH --cpus-per-task=4
#SBATCH --mem-per-cpu=2G
#SBATCH --time=12:00:00
#SBATCH --requeue
#SBATCH --open-mode=append
#SBATCH --output=craft-lab-%A_%a.log
set -euo pipefail

task=${SLURM_ARRAY_TASK_ID:?submit this with sbatch --array=1-N}
if [[ -z ${SHARDS:-} && ($SLURM_ARRAY_TASK_MIN != 1 || $SLURM_ARRAY_TASK_MAX != "$SLURM_ARRAY_TASK_COUNT") ]]; then
  echo "error: the array is not 1-N, so set SHARDS to the number of shards." >&2
  exit 2
fi

exec "${CRAFT_LAB:-craft-lab}" grid --shard "$task/${SHARDS:-$SLURM_ARRAY_TASK_COUNT}" \
  --threads "${SLURM_CPUS_PER_TASK:-1}" "$@"
