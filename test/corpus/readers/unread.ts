/** The files of the corpus that give no values and no hyperparameters, each kind with its reason. */
export const UNREAD: [pattern: RegExp, reason: string][] = [
  [/\/(LICENSE|SOURCE\.txt)$/, 'It credits the source.'],
  [/^configs\//, 'It is a config with no log beside it.'],
  [/^domainbed\/.*\/done$/, 'It only marks the end of a run.'],
  [
    /^domainbed\/.*\/(out|log)\.txt$/,
    'It prints the rows of the results.jsonl beside it, with fewer digits.',
  ],
  [/^domainbed\/.*\/test_sweep_results\.txt$/, 'It is a report of means over the runs that are read.'],
  [/^dvclive\/.*\/metrics\.json$/, 'It repeats the last value of each series.'],
  [
    /^hf-trainer\/.*\/(all|eval)_results\.json$/,
    'It scores the model that the Trainer ended with, and names no step.',
  ],
  [/^(lightning|tensorboard)\/.*\/version_[0-4]\/hparams\.yaml$/, 'It holds an empty mapping.'],
  [/^tables\/.*\/(dataset_type|model_metadata-in1k)\.csv$/, 'It holds labels and no scores.'],
  [/^wandb\/.*\/wandb-summary\.json$/, 'It repeats the last value of each series.'],
  [/^wandb\/.*-voxq1c9a\//, 'The run logged no row.'],
  [/^wandb\/.*\/files\/config\.yaml$/, 'The .wandb file holds the same config.'],
];
