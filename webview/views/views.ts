import type { FunctionComponent } from 'preact';
import { AgreementView } from './agreement/AgreementView';
import { ClaimsView } from './claims/ClaimsView';
import { CompareView } from './compare/CompareView';
import { CurvesView } from './curves/CurvesView';
import { FilesView } from './files/FilesView';
import { MeasuresView } from './measures/MeasuresView';
import { DomainsView } from './domains/DomainsView';
import { SelectionView } from './selection/SelectionView';
import { PredictionsView } from './predictions/PredictionsView';
import { SetsView } from './sets/SetsView';

export interface View {
  /** As in a finding's destination. */
  id: string;
  title: string;
  /** The question that it answers. */
  hint: string;
  component: FunctionComponent;
}

/** The tabs of the editor-area panel. */
export const VIEWS: readonly View[] = [
  {
    id: 'agreement',
    title: 'Agreement',
    hint: 'Do my OOD sets tell the same story?',
    component: AgreementView,
  },
  { id: 'compare', title: 'Models', hint: 'Is that story the same for each model?', component: CompareView },
  {
    id: 'claims',
    title: 'Claims',
    hint: 'Does a conclusion from one set hold on the others?',
    component: ClaimsView,
  },
  {
    id: 'measures',
    title: 'Measures',
    hint: 'Which training-time measure ranks my models, and does it under shift?',
    component: MeasuresView,
  },
  {
    id: 'domains',
    title: 'Domains',
    hint: 'What is lost from one domain to another?',
    component: DomainsView,
  },
  {
    id: 'selection',
    title: 'Selection',
    hint: 'Which checkpoint should I keep, and at what cost?',
    component: SelectionView,
  },
  {
    id: 'predictions',
    title: 'Predictions',
    hint: 'What do the per-example predictions show?',
    component: PredictionsView,
  },
  { id: 'curves', title: 'Curves', hint: 'How did training go?', component: CurvesView },
  { id: 'sets', title: 'Sets', hint: 'Which key is which test set?', component: SetsView },
  { id: 'files', title: 'Files', hint: 'How was each file read?', component: FilesView },
];
