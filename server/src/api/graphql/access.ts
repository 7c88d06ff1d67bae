import './access-audit.ts';
import './access-people.ts';
import './access-sessions.ts';
import './access-tokens.ts';

export { PersonType } from './access-person.ts';
