import './ui/tokens.css';
import './ui/base.css';
import { render } from 'solid-js/web';
import { App } from './shell/App.tsx';
import { guardAgainstRepeats } from './ui/repeat-guard.ts';

guardAgainstRepeats();
render(() => <App />, document.getElementById('app') ?? document.body);
