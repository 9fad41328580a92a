"""CloudWatch metrics, drawn from the log's events so that the core need not know of them."""

import logging

from aws_lambda_powertools.metrics import EphemeralMetrics, MetricUnit

_COUNTED_EVENTS = {
    "tick": "Ticks",
    "credential_error": "CredentialErrors",
    "record_unreadable": "UnreadableRecords",
}


class MetricsFromLogs(logging.Handler):
    def __init__(self, service: str) -> None:
        super().__init__()
        self._metrics = EphemeralMetrics(namespace="Tickler", service=service)

    def emit(self, record: logging.LogRecord) -> None:
        event, fields = str(record.msg), record.__dict__
        if name := _COUNTED_EVENTS.get(event):
            self._count(name)
        elif event == "channel_down":
            self._count(f"{fields['channel'].title()}Down")
        elif event == "model_call":
            self._metrics.add_metric("Spend", MetricUnit.NoUnit, fields["dollars"])
        elif event == "job_execution_start":
            self._metrics.add_metric("Lateness", MetricUnit.Seconds, fields["late_ms"] / 1000)
        elif event in ("job_execution_success", "job_execution_error"):
            self._count("RunsEnded")
            if event == "job_execution_error":
                self._count("RunsFailed")
            else:
                self._count(
                    "RunsSent" if fields["outcome"] in ("sent", "delivered") else "RunsSkipped"
                )

    def publish(self) -> None:
        if self._metrics.metric_set:
            self._metrics.flush_metrics()

    def _count(self, name: str) -> None:
        self._metrics.add_metric(name, MetricUnit.Count, 1)
