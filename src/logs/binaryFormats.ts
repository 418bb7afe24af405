import type { LogFormat } from './format';
import { mlflowDatabase } from './mlflow/database';
import { mlflowMetricFile, mlflowRunMeta } from './mlflow/fileStore';
import { tensorboardEvents } from './tensorboard/eventFile';
import { wandbRunFile } from './wandb/runFile';

export const BINARY_FORMATS: readonly LogFormat[] = [
  tensorboardEvents,
  wandbRunFile,
  mlflowDatabase,
  mlflowMetricFile,
  mlflowRunMeta,
];
