import { RehearsalPage } from "@/components/rehearsal/rehearsal-page";

export const metadata = { title: "Rehearsal" };

export default function Page() {
  return <RehearsalPage />;
}
