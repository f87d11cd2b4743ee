package dev.gantry.vulkan;

import static org.lwjgl.util.spvc.Spv.SpvDecorationBinding;
import static org.lwjgl.util.spvc.Spv.SpvDecorationBlock;
import static org.lwjgl.util.spvc.Spv.SpvDecorationBufferBlock;
import static org.lwjgl.util.spvc.Spv.SpvDecorationDescriptorSet;
import static org.lwjgl.util.spvc.Spv.SpvDecorationOffset;
import static org.lwjgl.util.spvc.Spv.SpvExecutionModelGLCompute;
import static org.lwjgl.util.spvc.Spv.SpvOpAccessChain;
import static org.lwjgl.util.spvc.Spv.SpvOpBranch;
import static org.lwjgl.util.spvc.Spv.SpvOpBranchConditional;
import static org.lwjgl.util.spvc.Spv.SpvOpConstant;
import static org.lwjgl.util.spvc.Spv.SpvOpDecorate;
import static org.lwjgl.util.spvc.Spv.SpvOpFunctionCall;
import static org.lwjgl.util.spvc.Spv.SpvOpFunctionEnd;
import static org.lwjgl.util.spvc.Spv.SpvOpIAdd;
import static org.lwjgl.util.spvc.Spv.SpvOpINotEqual;
import static org.lwjgl.util.spvc.Spv.SpvOpLabel;
import static org.lwjgl.util.spvc.Spv.SpvOpLoad;
import static org.lwjgl.util.spvc.Spv.SpvOpLoopMerge;
import static org.lwjgl.util.spvc.Spv.SpvOpMemberDecorate;
import static org.lwjgl.util.spvc.Spv.SpvOpPhi;
import static org.lwjgl.util.spvc.Spv.SpvOpReturn;
import static org.lwjgl.util.spvc.Spv.SpvOpSelectionMerge;
import static org.lwjgl.util.spvc.Spv.SpvOpStore;
import static org.lwjgl.util.spvc.Spv.SpvOpTypeBool;
import static org.lwjgl.util.spvc.Spv.SpvOpTypeForwardPointer;
import static org.lwjgl.util.spvc.Spv.SpvOpTypeInt;
import static org.lwjgl.util.spvc.Spv.SpvOpTypePointer;
import static org.lwjgl.util.spvc.Spv.SpvOpTypeStruct;
import static org.lwjgl.util.spvc.Spv.SpvOpTypeVoid;
import static org.lwjgl.util.spvc.Spv.SpvOpULessThan;
import static org.lwjgl.util.spvc.Spv.SpvOpVariable;
import static org.lwjgl.util.spvc.Spv.SpvStorageClassStorageBuffer;
import static org.lwjgl.util.spvc.Spv.SpvStorageClassUniform;
import static org.lwjgl.vulkan.VK10.VK_DESCRIPTOR_TYPE_STORAGE_BUFFER;

import dev.gantry.domain.shader.Spirv;
import dev.gantry.domain.shader.Spirv.Op;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/**
 * Makes a shader from elsewhere report loops that the driver cut short. Past its limit, lavapipe
 * runs every loop's body just once, so the entry point is followed by a loop of four turns:
 *
 * <pre>{@code
 * original();
 * uint turns = status.zero + 4, count = 0;
 * do count++; while (count < turns);
 * if (count != turns) status.cut = turns;
 * }</pre>
 */
final class LoopGuard {
  private final Spirv code;
  private final Map<String, Integer> ids = new HashMap<>();

  private LoopGuard(Spirv code) {
    this.code = code;
  }

  /** Guards an entry point if the module has loops, and returns the binding of the status. */
  static Optional<ShaderInterface.Binding> addTo(
      Spirv code, String entry, List<ShaderInterface.Binding> taken) {
    if (code.all(SpvOpLoopMerge).isEmpty()) {
      return Optional.empty();
    }
    int binding =
        taken.stream()
                .filter(other -> other.set() == 0)
                .mapToInt(ShaderInterface.Binding::binding)
                .max()
                .orElse(-1)
            + 1;
    new LoopGuard(code).wrap(entry, binding);
    return Optional.of(
        new ShaderInterface.Binding(0, binding, VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, 0));
  }

  private void wrap(String name, int binding) {
    boolean modern = code.minorVersion() >= 4;
    int storage = modern ? SpvStorageClassStorageBuffer : SpvStorageClassUniform;
    int uint = type(SpvOpTypeInt, Integer.SIZE, 0);
    int block = declare(id -> Op.of(SpvOpTypeStruct, id, uint, uint));
    int blockPointer = type(SpvOpTypePointer, storage, block);
    int status = declare(id -> Op.of(SpvOpVariable, blockPointer, id, storage));
    code.insertBefore(
        op -> op.code() >= SpvOpTypeVoid && op.code() <= SpvOpTypeForwardPointer,
        Op.of(SpvOpDecorate, block, modern ? SpvDecorationBlock : SpvDecorationBufferBlock),
        Op.of(SpvOpMemberDecorate, block, 0, SpvDecorationOffset, 0),
        Op.of(SpvOpMemberDecorate, block, 1, SpvDecorationOffset, Integer.BYTES),
        Op.of(SpvOpDecorate, status, SpvDecorationDescriptorSet, 0),
        Op.of(SpvOpDecorate, status, SpvDecorationBinding, binding));

    Op entry =
        code.all(Spirv.ENTRY_POINT).stream()
            .filter(op -> op.operand(0) == SpvExecutionModelGLCompute && op.text(2).equals(name))
            .findFirst()
            .orElseThrow();
    Op function =
        code.all(Spirv.FUNCTION).stream()
            .filter(op -> op.operand(1) == entry.operand(1))
            .findFirst()
            .orElseThrow();
    int original = code.newId();
    code.instructions()
        .replaceAll(
            op ->
                op.equals(function)
                    ? op.with(1, original)
                    : modern && op.code() == Spirv.ENTRY_POINT
                        ? op.with(op.operands().size(), status)
                        : op);
    code.instructions()
        .addAll(wrapper(function, original, status, type(SpvOpTypePointer, storage, uint)));
  }

  private List<Op> wrapper(Op function, int original, int status, int pointer) {
    int uint = type(SpvOpTypeInt, Integer.SIZE, 0);
    int bool = type(SpvOpTypeBool);
    int[] number =
        IntStream.of(0, 1, 4)
            .map(value -> declare(id -> Op.of(SpvOpConstant, uint, id, value)))
            .toArray();
    return List.of(
        function,
        Op.of(SpvOpLabel, id("start")),
        Op.of(SpvOpFunctionCall, function.operand(0), code.newId(), original),
        Op.of(SpvOpAccessChain, pointer, id("&cut"), status, number[0]),
        Op.of(SpvOpAccessChain, pointer, id("&zero"), status, number[1]),
        Op.of(SpvOpLoad, uint, id("zero"), id("&zero")),
        Op.of(SpvOpIAdd, uint, id("turns"), id("zero"), number[2]),
        Op.of(SpvOpBranch, id("loop")),
        Op.of(SpvOpLabel, id("loop")),
        Op.of(SpvOpPhi, uint, id("before"), number[0], id("start"), id("count"), id("loop")),
        Op.of(SpvOpIAdd, uint, id("count"), id("before"), number[1]),
        Op.of(SpvOpULessThan, bool, id("again"), id("count"), id("turns")),
        Op.of(SpvOpLoopMerge, id("after"), id("loop"), 0),
        Op.of(SpvOpBranchConditional, id("again"), id("loop"), id("after")),
        Op.of(SpvOpLabel, id("after")),
        Op.of(SpvOpINotEqual, bool, id("short"), id("count"), id("turns")),
        Op.of(SpvOpSelectionMerge, id("end"), 0),
        Op.of(SpvOpBranchConditional, id("short"), id("report"), id("end")),
        Op.of(SpvOpLabel, id("report")),
        Op.of(SpvOpStore, id("&cut"), id("turns")),
        Op.of(SpvOpBranch, id("end")),
        Op.of(SpvOpLabel, id("end")),
        Op.of(SpvOpReturn),
        Op.of(SpvOpFunctionEnd));
  }

  /** Returns a type, which a module may declare only once. */
  private int type(int opcode, int... operands) {
    List<Integer> wanted = IntStream.of(operands).boxed().toList();
    return code.all(opcode).stream()
        .filter(op -> op.operands().subList(1, op.operands().size()).equals(wanted))
        .map(op -> op.operand(0))
        .findFirst()
        .orElseGet(
            () ->
                declare(
                    id ->
                        Op.of(
                            opcode,
                            IntStream.concat(IntStream.of(id), IntStream.of(operands)).toArray())));
  }

  private int id(String label) {
    return ids.computeIfAbsent(label, _ -> code.newId());
  }

  private int declare(IntFunction<Op> declaration) {
    int id = code.newId();
    code.insertBefore(op -> op.code() == Spirv.FUNCTION, declaration.apply(id));
    return id;
  }
}
