import './library-apply.ts';
import './library-authoring.ts';
import './library-folders.ts';
import './library-scripts.ts';

export { WorkflowType } from './library-workflows.ts';
