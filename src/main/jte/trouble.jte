@import io.lakeferry.ledger.Standing
@import io.lakeferry.load.Words
@import org.apache.commons.lang3.StringUtils
@param LoadView load
@param boolean whole
!{var standing = load.standing(); var run = load.tellingRun(); int stuck = standing.stuck().size();}
@if(standing.error() != null && !(whole && standing.state() == Standing.State.FILES_FAILED))
  <div class="message bad spaced">
    @if(standing.state() == Standing.State.FILES_FAILED)<strong>${Words.count(stuck, standing.unit())} stuck.</strong>@endif
    <span>${whole ? standing.error() : StringUtils.abbreviate(standing.error(), 400)}</span>
    @if(standing.state() == Standing.State.FILES_FAILED)
      <a href="${Links.load(load.id())}">See ${stuck == 1 ? "it" : "them"}</a>
    @elseif(run.isPresent())
      <a href="${Links.run(run.get().id())}">See the run</a>
    @endif
  </div>
@elseif(standing.state() == Standing.State.INTERRUPTED)
  <div class="message warn">${LoadView.INTERRUPTED}</div>
@endif
@if(standing.overdue())
  <div class="message warn spaced">
    <strong>@if(standing.lastData() == null)No rows have come yet.@else Rows last came @template.ago(standing.lastData()).@endif</strong>
    They are expected within ${Times.exactly(standing.expectEvery())}.
  </div>
@endif
@if(whole && load.needsAttention() && load.isByHand())
  <p class="quiet">It was run by hand. To try it again, use the <code>retry</code> command. If it no longer matters, dismiss it.</p>
@endif
!{var progress = load.progress();}
@if(progress.isPresent())@template.progress(progress.get())@endif
