import type { FunctionComponent } from 'preact';
import { AgreementView } from './agreement/AgreementView';
import { ClaimsView } from './claims/ClaimsView';
import { CompareView } from './compare/CompareView';
import { CurvesView } from './curves/CurvesView';
import { FilesView } from './files/FilesView';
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
  { id: 'curves', title: 'Curves', hint: 'How did training go?', component: CurvesView },
  { id: 'sets', title: 'Sets', hint: 'Which key is which test set?', component: SetsView },
  { id: 'files', title: 'Files', hint: 'How was each file read?', component: FilesView },
];
