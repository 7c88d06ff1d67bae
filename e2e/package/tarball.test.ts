import { describeInteractiveCommands } from '../cli/interactive.ts';
import { installFromTarball } from './install.ts';
import { describeInstalled } from './installed.ts';

describeInteractiveCommands(describeInstalled(installFromTarball));
