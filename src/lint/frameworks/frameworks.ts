import { AXOLOTL } from './axolotl';
import { DOMAIN_BED, LM_EVAL_GROUP, OPEN_OOD } from './benchmarks';
import type { Framework } from './framework';
import { HUGGING_FACE } from './huggingFace';
import { FAIRSEQ, HYDRA } from './hydra';
import { LIGHTNING_CALLBACKS, LIGHTNING_TRAINER } from './lightning';
import { LLAMA_FACTORY } from './llamaFactory';
import { LLM_FOUNDRY } from './llmFoundry';
import { OLMO } from './olmo';
import { PLAIN_LISTS } from './plainLists';
import { WANDB_SWEEP } from './wandbSweep';

/**
 * Several may read one file. The first that finds sets, or a schedule, is believed. A new one also needs a
 * tell-tale key in src/text/configMarkers.ts.
 */
export const FRAMEWORKS: readonly Framework[] = [
  LLAMA_FACTORY,
  AXOLOTL,
  HUGGING_FACE,
  LIGHTNING_CALLBACKS,
  LIGHTNING_TRAINER,
  HYDRA,
  FAIRSEQ,
  WANDB_SWEEP,
  OLMO,
  LLM_FOUNDRY,
  LM_EVAL_GROUP,
  OPEN_OOD,
  DOMAIN_BED,
  PLAIN_LISTS,
];
