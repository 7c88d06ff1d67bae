import { dagreLayout } from './dagre-layout.ts';
import type { Diagram } from './diagram.ts';

addEventListener('message', (event: MessageEvent<Diagram>) => postMessage(dagreLayout(event.data)));
