#!/usr/bin/env bash
# sbatch train/slurm.sbatch. JAX takes one GPU for each task, and finds the other tasks through Slurm.
#SBATCH --nodes=2 --ntasks-per-node=8 --gpus-per-node=8
#SBATCH --requeue --signal=TERM@60
run=runs/slurm-$SLURM_JOB_ID
if [ -e "$run/config.json" ]; then
  srun pacjax train --resume "$run"
else
  srun pacjax train --recipe train/gpu-pacman.toml --out "$run"
fi
