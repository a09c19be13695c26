import { createContext, use } from "react";

export const IsLimitedContext = createContext(false);

/** Whether the viewer's access covers only a part of the estate. */
export const useIsLimited = () => use(IsLimitedContext);
