/** A thread that runs users' CEL. */
import { answerTasks } from "../script-threads/answer-tasks";
import { CEL_TASKS } from "./cel-tasks";

answerTasks(CEL_TASKS);
