import { BENCHMARKS, type Benchmark } from '../../benchmarks/catalogue';
import { USUAL_DESIGN } from '../../stats/forecast';
import { hasOtherLabels, type Setup } from './proposals';

export interface LinesRequest {
  setup: Setup;
  source: string | null;
  /** Benchmarks' names. With none, the lines are for two files of the user's. */
  sets: string[];
}

const TIMES = USUAL_DESIGN.checkpoints;

type Writer = (sets: readonly Benchmark[], source: Benchmark | undefined) => string;

/** Only the built-in catalogue's text goes into the lines, so no log or config can put code there. */
const OWN_SETS: Benchmark[] = [{ name: 'first shift' }, { name: 'second shift' }];

/** The prefix gives the set its role in any log. */
function keyOf({ name }: Benchmark): string {
  return `ood_${name.toLowerCase().replace(/[^a-z\d]+/g, '_')}`;
}

function fileOf(set: Benchmark): string {
  return `data/${keyOf(set).slice('ood_'.length)}${set.task === 'image classification' ? '' : '.jsonl'}`;
}

function loading(set: Benchmark): string {
  const { dataset } = set;
  if (dataset) {
    const names = [dataset.path, ...(dataset.config ? [dataset.config] : [])].map((name) => `"${name}"`);
    const revision = dataset.revision ? `, revision="${dataset.revision}"` : '';
    return `load_dataset(${names.join(', ')}, split="${dataset.split ?? 'test'}"${revision})`;
  }
  const from = set.task === 'image classification' ? '"imagefolder", data_dir' : '"json", data_files';
  return `load_dataset(${from}="${fileOf(set)}", split="train")`;
}

function remarksOn(set: Benchmark, source: Benchmark | undefined, remedy: string): string[] {
  const copy = `# Put your copy of ${OWN_SETS.includes(set) ? 'a set' : set.name} in ${fileOf(set)}.`;
  const labels = `# ${set.name} has other classes than ${source?.name}: ${remedy}.`;
  return [...(set.dataset ? [] : [copy]), ...(hasOtherLabels(set, source) ? [labels] : [])];
}

/** Within a function: each variant is one, so that its names and imports never shadow the script's own. */
function loadingLines(sets: readonly Benchmark[], source: Benchmark | undefined, remedy: string): string {
  const entries = sets.flatMap((set) => [
    ...remarksOn(set, source, remedy),
    `"${keyOf(set)}": prepare(${loading(set)}),`,
  ]);
  return `    # prepare() stands for what you yourself do to your validation set: tokenizing, transforms, label numbers.
    ood_data = {
        ${entries.join('\n        ')}
    }`;
}

/**
 * A callback leaves the Trainer's own evaluations as they are, with their names and all that counts them. The sets
 * are scored as `eval_dataset`, since persistent workers would serve any other set from the validation loader.
 */
const trainerLines: Writer = (sets, source) => `    from copy import copy

    import torch
    from datasets import load_dataset
    from transformers import TrainerCallback

${loadingLines(sets, source, 'its accuracy is wrong unless you map the predictions')}

    class ScoreSets(TrainerCallback):
        """Scores each set ${TIMES} times a run or more. Training, saving and early stopping stay as they are."""

        def on_step_end(self, args, state, control, **_):
            every = max(1, state.max_steps // max(${TIMES}, args.num_train_epochs))
            if state.global_step % every and not control.should_training_stop:
                return control
            handler, kept = trainer.callback_handler, copy(control)
            own, callbacks, handler.callbacks = trainer.eval_dataset, handler.callbacks, []
            with torch.random.fork_rng([args.device] if args.device.type == "cuda" else []):
                scores = {} if control.should_evaluate else trainer.evaluate()
                trainer.eval_dataset = ood_data
                scores.update(trainer.evaluate())
            trainer.eval_dataset, handler.callbacks = own, callbacks
            trainer.model.train()
            handler.on_log(args, state, control, scores)
            trainer.save_state()
            return kept

        def on_train_end(self, args, state, control, **_):
            trainer.save_state()
`;

const forTrainer: Writer = (sets, source) => `\
# Paste this after the Trainer is made, and before trainer.train().
def add_ood_sets(trainer):
${trainerLines(sets, source)}
    assert not hasattr(trainer, "_prepare_dataset"), "TRL's trainers need the lines for TRL."
    assert trainer.eval_dataset is not None, "Give the Trainer an eval_dataset: the in-domain set."
    trainer.add_callback(ScoreSets())


add_ood_sets(trainer)`;

const forTrl: Writer = (sets, source) => `\
# Paste this before the trainer is made: TRL prepares its data only then.
# Then change SFTTrainer(model, ...) to with_ood_sets(SFTTrainer, model, ...), or so for another trainer.
def with_ood_sets(kind, *given, eval_dataset, **options):
${trainerLines(sets, source)}
    in_domain = eval_dataset if isinstance(eval_dataset, dict) else {"val": eval_dataset}
    trainer = kind(*given, eval_dataset={**in_domain, **ood_data}, **options)
    prepared = trainer.eval_dataset
    ood_data = {name: prepared.pop(name) for name in ood_data}
    trainer.eval_dataset = prepared if in_domain is eval_dataset else prepared["val"]
    trainer.add_callback(ScoreSets())
    return trainer`;

const probeSets: Writer = (sets, source) => `    from datasets import load_dataset
    from torch.utils.data import DataLoader

${loadingLines(sets, source, 'give its EvalSet a label_map')}
    like_val = {"batch_size": val_loader.batch_size, "collate_fn": val_loader.collate_fn}
    sets = {"val": EvalSet(val_loader, role="in-domain")}
    for name, data in ood_data.items():
        sets[name] = EvalSet(DataLoader(data, **like_val), role="ood")`;

const NEEDS_PROBE =
  '# It needs the ood_lens package: run "OOD Lens: Add the Measure Probe to This Workspace".';

const forLightning: Writer = (sets, source) => `\
# Paste this after the Trainer is made, and before trainer.fit().
${NEEDS_PROBE}
def add_ood_sets(trainer, val_loader):
    from ood_lens import EvalSet
    from ood_lens.lightning import ProbeCallback
${probeSets(sets, source)}

    class ScoreSets(ProbeCallback):
        """Scores each set ${TIMES} times a run or more, or after each epoch if the run's length is unknown."""

        def on_train_start(self, trainer, module):
            epoch = trainer.num_training_batches / trainer.accumulate_grad_batches
            steps = min(trainer.estimated_stepping_batches / ${TIMES}, epoch)
            every = max(1, int(steps)) if 0 < steps < float("inf") else None
            super().__init__(sets, measures=[], every_n_steps=every)
            super().on_train_start(trainer, module)

    trainer.callbacks.append(ScoreSets())


add_ood_sets(trainer, val_loader)`;

const forLoop: Writer = (sets, source) => `\
# Paste this before the training loop.
${NEEDS_PROBE}
def make_ood_probe(model, val_loader):
    from ood_lens import EvalSet, Probe
${probeSets(sets, source)}
    return Probe("runs/seed0", model, hparams={"seed": 0}), sets  # a folder for each run


ood_probe, ood_sets = make_ood_probe(model, val_loader)

# In the loop, after each optimizer step. total_steps is the length of the run.
if step % max(1, total_steps // ${TIMES}) == 0:
    ood_probe.log_scores(step, ood_sets)

# After the loop:
ood_probe.finish()`;

/** On one line, since shells differ in how a command goes on. */
function forSaved(sets: readonly Benchmark[], source: Benchmark | undefined): string {
  const flags = sets.map((set) => {
    const { path, config, split = 'test' } = set.dataset ?? {};
    return `--set ${keyOf(set)}=${path ? [path, config ?? [], split].flat().join(':') : fileOf(set)}`;
  });
  return [
    '# Scores the checkpoints in RUNS, with no change to the training. VALIDATION_FILE is your validation set.',
    NEEDS_PROBE,
    ...sets.flatMap((set) =>
      remarksOn(set, source, 'the scorer matches them, or says which --label-map it needs'),
    ),
    ...(sets === OWN_SETS
      ? ['# With no other data, use --shifts in place of each --set: it makes sets from your own.']
      : []),
    `python -m ood_lens score RUNS --in-domain VALIDATION_FILE ${flags.join(' ')}`,
  ].join('\n');
}

const WRITERS = { trainer: forTrainer, trl: forTrl, lightning: forLightning, loop: forLoop, saved: forSaved };

export function linesFor({ setup, source, sets }: LinesRequest): { language: string; text: string } {
  const named = (name: string | null): Benchmark[] => BENCHMARKS.all.filter((each) => each.name === name);
  const chosen = sets.flatMap(named);
  const lines = WRITERS[setup](chosen.length > 0 ? chosen : OWN_SETS, named(source).at(0));
  return { language: setup === 'saved' ? 'shellscript' : 'python', text: `${lines}\n` };
}
