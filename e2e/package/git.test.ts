import { installFromGit } from './install.ts';
import { describeInstalled } from './installed.ts';

describeInstalled(installFromGit);
