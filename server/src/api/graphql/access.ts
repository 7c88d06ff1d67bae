import './access-sessions.ts';

export { PersonType } from './access-person.ts';
