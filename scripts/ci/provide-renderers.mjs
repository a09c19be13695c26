/** `provide-renderers.mjs FOLDER` puts the renderers that the PATH lacks into FOLDER/bin. */
import { RENDERERS } from "../programs/programs.mjs";
import { providePrograms } from "../programs/provide.mjs";

await providePrograms(RENDERERS, process.argv[2], process.env.PATH);
