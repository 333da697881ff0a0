"""Instructions for items and coins."""

from dataclasses import replace

from kiosk.engine.instructions.dealing import id_from, quantity
from kiosk.engine.state.model import CallFrame
from kiosk.engine.values.types import show
from kiosk.engine.vm import card_moves
from kiosk.engine.vm.machine import InstructionHandler, Machine
from kiosk.rea import instructions as op


def _transfer(machine: Machine, _: CallFrame, step: op.Transfer) -> None:
    if item := id_from(machine, step.item):
        move = card_moves.give if step.gives else card_moves.lose
        machine.push(move(machine, item, quantity(machine, step.count, 1)))


def _pay(machine: Machine, _: CallFrame, step: op.Pay) -> None:
    counts = {coin: quantity(machine, amount, 0) for coin, amount in step.amounts.items()}
    wallet = machine.state.wallet
    amount = sum(count * wallet.worth(coin) for coin, count in counts.items())
    total = wallet.total + (amount if step.earns else -amount)
    if total < 0:
        machine.reporter.add("flow/insufficient-funds", step.position)
    else:
        machine.state.wallet = replace(wallet, total=total)


def _set_coinage(machine: Machine, _: CallFrame, step: op.SetCoinage) -> None:
    wallet, settings = machine.state.wallet, step.settings
    machine.state.wallet = replace(
        wallet,
        silver_per_gold=quantity(machine, settings.get("silver_per_gold"), 0)
        or wallet.silver_per_gold,
        bronze_per_silver=quantity(machine, settings.get("bronze_per_silver"), 0)
        or wallet.bronze_per_silver,
        names={
            coin: show(machine.evaluate(settings[coin])) if coin in settings else name
            for coin, name in wallet.names.items()
        },
    )


HANDLERS: dict[type, InstructionHandler] = {
    op.Transfer: _transfer,
    op.Pay: _pay,
    op.SetCoinage: _set_coinage,
}
