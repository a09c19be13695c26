import { HealthChecksPage } from "@/components/health-checks/health-checks-page";

export const metadata = { title: "Health checks" };

export default function Page() {
  return <HealthChecksPage />;
}
