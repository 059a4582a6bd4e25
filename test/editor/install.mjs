// Installs code-server ahead of a run that will have no network.
import { installCodeServers } from './rig/editors.mjs';

installCodeServers();
