import './copilot-discussions.ts';
import './copilot-entries.ts';
import './copilot-quotas.ts';
import './copilot-turns.ts';

export { ThreadType } from './copilot-threads.ts';
