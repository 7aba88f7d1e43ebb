package dev.gannet.ingest.temporal;

import com.google.protobuf.Timestamp;
import com.google.protobuf.util.Durations;
import com.google.protobuf.util.Timestamps;
import dev.gannet.core.schedule.Cron;
import dev.gannet.core.schedule.Schedule;
import dev.gannet.core.schedule.ScheduleState;
import dev.gannet.core.schedule.Scheduler;
import io.temporal.api.common.v1.WorkflowType;
import io.temporal.api.enums.v1.ScheduleOverlapPolicy;
import io.temporal.api.schedule.v1.IntervalSpec;
import io.temporal.api.schedule.v1.ScheduleAction;
import io.temporal.api.schedule.v1.ScheduleInfo;
import io.temporal.api.schedule.v1.SchedulePolicies;
import io.temporal.api.schedule.v1.ScheduleSpec;
import io.temporal.api.workflow.v1.NewWorkflowExecutionInfo;
import io.temporal.api.workflowservice.v1.DescribeScheduleResponse;
import io.temporal.common.converter.DataConverter;
import io.temporal.common.converter.DataConverterException;
import io.temporal.payload.codec.PayloadCodecException;
import java.time.Instant;
import java.util.Optional;

/**
 * Translates schedules to and from Temporal's messages. What Gannet keeps with one is its
 * workflow's input, so that it changes in the same update as the times and the pause.
 */
record ScheduleProtos(DataConverter converter, Routing routing) {
  io.temporal.api.schedule.v1.Schedule write(ScheduleState state) {
    Schedule schedule = state.schedule();
    NewWorkflowExecutionInfo.Builder workflow =
        NewWorkflowExecutionInfo.newBuilder()
            .setWorkflowId(routing.queuePrefix() + "schedule:" + schedule.id())
            .setWorkflowType(WorkflowType.newBuilder().setName(ScheduledIngestion.TYPE))
            .setInput(converter.toPayloads(state.kept()).orElseThrow());
    workflow.getTaskQueueBuilder().setName(routing.queue(TaskQueue.DISCOVERY));
    var proto =
        io.temporal.api.schedule.v1.Schedule.newBuilder()
            .setSpec(times(schedule))
            .setAction(ScheduleAction.newBuilder().setStartWorkflow(workflow))
            .setPolicies(
                SchedulePolicies.newBuilder()
                    .setOverlapPolicy(
                        ScheduleOverlapPolicy.valueOf(
                            "SCHEDULE_OVERLAP_POLICY_" + schedule.overlap()))
                    .setCatchupWindow(Durations.fromSeconds(schedule.catchupWindowSeconds()))
                    .setPauseOnFailure(schedule.pauseOnFailure()));
    proto.getStateBuilder().setPaused(state.paused()).setNotes(state.note());
    return proto.build();
  }

  private static ScheduleSpec.Builder times(Schedule schedule) {
    ScheduleSpec.Builder times = ScheduleSpec.newBuilder().setTimezoneName(schedule.timezone());
    if (schedule.cron() != null) {
      times.addAllCronString(Cron.alternatives(schedule.cron()));
    }
    if (schedule.intervalSeconds() != null) {
      times.addInterval(
          IntervalSpec.newBuilder().setInterval(Durations.fromSeconds(schedule.intervalSeconds())));
    }
    return schedule.jitterSeconds() == null
        ? times
        : times.setJitter(Durations.fromSeconds(schedule.jitterSeconds()));
  }

  static boolean isGannets(DescribeScheduleResponse response) {
    return response
        .getSchedule()
        .getAction()
        .getStartWorkflow()
        .getWorkflowType()
        .getName()
        .equals(ScheduledIngestion.TYPE);
  }

  /** Empty if it is not Gannet's, or was encrypted with a key that this installation lacks. */
  Optional<Scheduler.Description> read(DescribeScheduleResponse response) {
    var proto = response.getSchedule();
    if (!isGannets(response)
        || proto.getAction().getStartWorkflow().getInput().getPayloadsCount() == 0) {
      return Optional.empty();
    }
    ScheduleState.Kept kept;
    try {
      kept =
          converter.fromPayload(
              proto.getAction().getStartWorkflow().getInput().getPayloads(0),
              ScheduleState.Kept.class,
              ScheduleState.Kept.class);
    } catch (PayloadCodecException | DataConverterException _) {
      return Optional.empty();
    }
    ScheduleInfo info = response.getInfo();
    return Optional.of(
        new Scheduler.Description(
            new ScheduleState(kept, proto.getState().getPaused(), proto.getState().getNotes()),
            info.getFutureActionTimesList().stream().map(ScheduleProtos::instant).toList(),
            info.getRecentActionsList().stream()
                .map(
                    action ->
                        new Scheduler.Action(
                            instant(action.getScheduleTime()),
                            instant(action.getActualTime()),
                            action.getStartWorkflowResult().getWorkflowId()))
                .toList(),
            info.getActionCount(),
            info.getOverlapSkipped()));
  }

  static Timestamp timestamp(Instant time) {
    return Timestamps.fromMillis(time.toEpochMilli());
  }

  private static Instant instant(Timestamp time) {
    return Instant.ofEpochMilli(Timestamps.toMillis(time));
  }
}
