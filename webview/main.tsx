import { render } from 'preact';
import { ServerStatus } from './components/ServerStatus';
import { EditorPage } from './EditorPage';
import { SidePage } from './side/SidePage';
import { send } from './state/host';
import { startNavigation } from './state/navigation';
import './styles/page.css';
import './styles/components.css';
import './styles/figures.css';
import { registerToolkit } from './toolkit';

const root = document.getElementById('root') as HTMLElement;
registerToolkit();
startNavigation();
send({ kind: 'ready' });
render(
  <>
    {root.dataset.surface === 'side' ? <SidePage /> : <EditorPage />}
    <ServerStatus />
  </>,
  root,
);
