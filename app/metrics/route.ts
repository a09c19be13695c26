export { answer as GET } from "@/server/http/bridge";

export const dynamic = "force-dynamic";
