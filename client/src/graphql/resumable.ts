export { subscribe as subscribeResumably } from './client.ts';
