package dev.gannet.ingest.temporal;

import dev.gannet.core.concurrent.Futures;
import dev.gannet.core.error.ErrorCode;
import dev.gannet.core.error.GannetException;
import dev.gannet.core.schedule.Schedule;
import dev.gannet.core.schedule.ScheduleState;
import dev.gannet.core.schedule.Scheduler;
import io.grpc.Status;
import io.grpc.StatusRuntimeException;
import io.temporal.api.schedule.v1.BackfillRequest;
import io.temporal.api.schedule.v1.SchedulePatch;
import io.temporal.api.schedule.v1.TriggerImmediatelyRequest;
import io.temporal.api.workflowservice.v1.CreateScheduleRequest;
import io.temporal.api.workflowservice.v1.DeleteScheduleRequest;
import io.temporal.api.workflowservice.v1.DescribeScheduleRequest;
import io.temporal.api.workflowservice.v1.DescribeScheduleResponse;
import io.temporal.api.workflowservice.v1.PatchScheduleRequest;
import io.temporal.api.workflowservice.v1.UpdateScheduleRequest;
import io.temporal.api.workflowservice.v1.WorkflowServiceGrpc.WorkflowServiceBlockingStub;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;

/**
 * Schedules on Temporal Schedules. It calls the service itself, because the SDK's update sends no
 * conflict token, and so could undo a pause made at the same moment.
 */
public final class TemporalScheduler implements Scheduler {
  private static final int MOST_ATTEMPTS = 10;
  private static final int DEADLINE_SECONDS = 15;
  private static final String IDENTITY = "gannet";

  private final TemporalRunner runner;
  private final TemporalSettings settings;

  public TemporalScheduler(TemporalRunner runner, TemporalSettings settings) {
    this.runner = runner;
    this.settings = settings;
  }

  @Override
  public Optional<Description> describe(String id) {
    return fetch(id).flatMap(protos()::read);
  }

  private Optional<DescribeScheduleResponse> fetch(String id) {
    return call(
        Status.Code.NOT_FOUND,
        service ->
            service.describeSchedule(
                DescribeScheduleRequest.newBuilder()
                    .setNamespace(settings.namespace())
                    .setScheduleId(name(id))
                    .build()));
  }

  @Override
  public boolean create(ScheduleState state) {
    CreateScheduleRequest request =
        CreateScheduleRequest.newBuilder()
            .setNamespace(settings.namespace())
            .setScheduleId(name(state.schedule().id()))
            .setSchedule(protos().write(state))
            .setIdentity(IDENTITY)
            .setRequestId(UUID.randomUUID().toString())
            .build();
    return call(Status.Code.ALREADY_EXISTS, service -> service.createSchedule(request)).isPresent();
  }

  @Override
  public boolean takeOver(ScheduleState state) {
    Optional<DescribeScheduleResponse> unreadable =
        fetch(state.schedule().id())
            .filter(found -> ScheduleProtos.isGannets(found) && protos().read(found).isEmpty());
    unreadable.ifPresent(
        found ->
            replace(
                found,
                found.getSchedule().getState().getPaused()
                    ? new ScheduleState(
                        state.kept(), true, found.getSchedule().getState().getNotes())
                    : state));
    return unreadable.isPresent();
  }

  /** Temporal drops an update with an old token without saying so, so the result is read back. */
  @Override
  public Description update(String id, UnaryOperator<ScheduleState> change) {
    for (int attempt = 0; attempt < MOST_ATTEMPTS; attempt++) {
      DescribeScheduleResponse before = fetch(id).orElseThrow(() -> Schedule.notFound(id));
      ScheduleState wanted =
          change.apply(protos().read(before).orElseThrow(() -> Schedule.notFound(id)).state());
      replace(before, wanted);
      Description after = describe(id).orElseThrow(() -> Schedule.notFound(id));
      if (after.state().equals(wanted)) {
        return after;
      }
    }
    throw GannetException.overloaded("changes to this schedule");
  }

  private void replace(DescribeScheduleResponse before, ScheduleState state) {
    UpdateScheduleRequest request =
        UpdateScheduleRequest.newBuilder()
            .setNamespace(settings.namespace())
            .setScheduleId(name(state.schedule().id()))
            .setSchedule(protos().write(state))
            .setConflictToken(before.getConflictToken())
            .setIdentity(IDENTITY)
            .setRequestId(UUID.randomUUID().toString())
            .build();
    var _ = call(Status.Code.FAILED_PRECONDITION, service -> service.updateSchedule(request));
  }

  /** Naming no overlap policy leaves the schedule's own in force. */
  @Override
  public void trigger(String id) {
    patch(
        id,
        SchedulePatch.newBuilder()
            .setTriggerImmediately(TriggerImmediatelyRequest.getDefaultInstance()));
  }

  @Override
  public void backfill(String id, Instant start, Instant end) {
    patch(
        id,
        SchedulePatch.newBuilder()
            .addBackfillRequest(
                BackfillRequest.newBuilder()
                    .setStartTime(ScheduleProtos.timestamp(start))
                    .setEndTime(ScheduleProtos.timestamp(end))));
  }

  private void patch(String id, SchedulePatch.Builder patch) {
    PatchScheduleRequest request =
        PatchScheduleRequest.newBuilder()
            .setNamespace(settings.namespace())
            .setScheduleId(name(id))
            .setPatch(patch)
            .setIdentity(IDENTITY)
            .setRequestId(UUID.randomUUID().toString())
            .build();
    var _ =
        call(Status.Code.NOT_FOUND, service -> service.patchSchedule(request))
            .orElseThrow(() -> Schedule.notFound(id));
  }

  @Override
  public void delete(String id) {
    var _ =
        call(
            Status.Code.NOT_FOUND,
            service ->
                service.deleteSchedule(
                    DeleteScheduleRequest.newBuilder()
                        .setNamespace(settings.namespace())
                        .setScheduleId(name(id))
                        .setIdentity(IDENTITY)
                        .build()));
  }

  /** Empty if Temporal answers with the {@code expected} refusal. */
  private <T> Optional<T> call(
      Status.Code expected, Function<WorkflowServiceBlockingStub, T> request) {
    TemporalConnection connection = runner.connection();
    WorkflowServiceBlockingStub service =
        connection
            .client()
            .getWorkflowServiceStubs()
            .blockingStub()
            .withDeadlineAfter(DEADLINE_SECONDS, TimeUnit.SECONDS);
    return connection.call(
        () -> {
          try {
            return Optional.of(whenNotBusy(() -> request.apply(service)));
          } catch (StatusRuntimeException e) {
            if (e.getStatus().getCode() == Status.Code.INVALID_ARGUMENT) {
              throw new GannetException(
                  ErrorCode.INVALID_REQUEST,
                  "Temporal refused the schedule: " + e.getStatus().getDescription(),
                  e);
            }
            if (!TemporalConnection.isRefusal(e, expected)) {
              throw e;
            }
            return Optional.empty();
          }
        });
  }

  /**
   * Temporal takes only a few calls at once for one schedule. A request's id makes repeating it
   * safe.
   */
  private static <T> T whenNotBusy(Supplier<T> request) {
    for (int attempt = 1; ; attempt++) {
      try {
        return request.get();
      } catch (StatusRuntimeException e) {
        if (e.getStatus().getCode() != Status.Code.RESOURCE_EXHAUSTED) {
          throw e;
        }
      }
      // The call's deadline ends this.
      Futures.pause(Duration.ofMillis(ThreadLocalRandom.current().nextLong(10, 50L * attempt)));
    }
  }

  private String name(String id) {
    return settings.routing().queuePrefix() + id;
  }

  private ScheduleProtos protos() {
    return new ScheduleProtos(
        runner.connection().client().getOptions().getDataConverter(), settings.routing());
  }
}
