import type { QueryContext } from '../queries/context';
import { conclusionsFor } from './conclusions';
import type { Conclusions, LoggedRuns, RunLink } from './evidence';
import { loggedRuns } from './loggedRuns';

/** Two queries, so that what needs no analysis never waits for one. */
export const CONFIG_QUERIES = {
  configLogs: ({ study }: QueryContext, link: RunLink): LoggedRuns => loggedRuns(study, link),
  configConclusions: (
    { study, task }: QueryContext,
    params: { link: RunLink; picked: string[] },
  ): Conclusions => conclusionsFor(study, params.link, params.picked, task),
};
