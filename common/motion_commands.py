"""Motion commands: what an object can be told to do, numbered as ACE and the last retail client number them.

A command is 32 bits, class bits on top and an index below. The server sends the index alone.
"""

from typing import Final

# Classes. Turns and sidesteps are both substates and modifiers.
STYLE: Final = 0x80000000  # a stance
SUBSTATE: Final = 0x40000000  # lasts until it is replaced
MODIFIER: Final = 0x20000000  # adds velocity to another substate
ACTION: Final = 0x10000000  # plays once
CHAT_EMOTE: Final = 0x02000000

READY: Final = 0x41000003
WALK_FORWARD: Final = 0x45000005
WALK_BACKWARDS: Final = 0x45000006
RUN_FORWARD: Final = 0x44000007
FALLEN: Final = 0x40000008
ON: Final = 0x4000000B
OFF: Final = 0x4000000C
TURN_RIGHT: Final = 0x6500000D
TURN_LEFT: Final = 0x6500000E
SIDESTEP_RIGHT: Final = 0x6500000F
SIDESTEP_LEFT: Final = 0x65000010
DEAD: Final = 0x40000011
CROUCH: Final = 0x41000012
SITTING: Final = 0x41000013
SLEEPING: Final = 0x41000014
FALLING: Final = 0x40000015
HAND_COMBAT: Final = 0x8000003C
NON_COMBAT: Final = 0x8000003D
DUAL_WIELD_COMBAT: Final = 0x80000046

# Each number is the value of the name after it, and the names count up from there.
_NUMBERING: Final = """
85000001 HoldRun HoldSidestep
41000003 Ready
40000004 Stop
45000005 WalkForward WalkBackwards
44000007 RunForward
40000008 Fallen Interpolating Hover On Off
6500000D TurnRight TurnLeft SideStepRight SideStepLeft
40000011 Dead
41000012 Crouch Sitting Sleeping
40000015 Falling Reload Unload Pickup StoreInBackpack Eat Drink Reading JumpCharging AimLevel AimHigh15
         AimHigh30 AimHigh45 AimHigh60 AimHigh75 AimHigh90 AimLow15 AimLow30 AimLow45 AimLow60 AimLow75
         AimLow90 MagicBlast MagicSelfHead MagicSelfHeart MagicBonus MagicClap MagicHarm MagicHeal
         MagicThrowMissile MagicRecoilMissile MagicPenalty MagicTransfer MagicVision MagicEnchantItem
         MagicPortal MagicPray
2000003A StopTurning
2500003B Jump
8000003C HandCombat NonCombat SwordCombat BowCombat SwordShieldCombat CrossbowCombat UnusedCombat
         SlingCombat TwoHandedSwordCombat TwoHandedStaffCombat DualWieldCombat ThrownWeaponCombat Graze
         Magic
1000004A Hop Jumpup
1300004C Cheer
1000004D ChestBeat TippedLeft TippedRight FallDown Twitch1 Twitch2 Twitch3 Twitch4 StaggerBackward
         StaggerForward Sanctuary ThrustMed ThrustLow ThrustHigh SlashHigh SlashMed SlashLow BackhandHigh
         BackhandMed BackhandLow Shoot AttackHigh1 AttackMed1 AttackLow1 AttackHigh2 AttackMed2 AttackLow2
         AttackHigh3 AttackMed3 AttackLow3 HeadThrow FistSlam BreatheFlame SpinAttack MagicPowerUp01
         MagicPowerUp02 MagicPowerUp03 MagicPowerUp04 MagicPowerUp05 MagicPowerUp06 MagicPowerUp07
         MagicPowerUp08 MagicPowerUp09 MagicPowerUp10
13000079 ShakeFist Beckon BeSeeingYou BlowKiss BowDeep ClapHands Cry Laugh MimeEat MimeDrink Nod Point
         ShakeHead Shrug Wave Akimbo HeartyLaugh Salute ScratchHead SmackHead TapFoot WaveHigh WaveLow
         YawnStretch Cringe Kneel Plead Shiver Shoo Slouch Spit Surrender Woah Winded
1200009B YMCA
1000009C EnterGame ExitGame OnCreation OnDestruction EnterPortal ExitPortal
080000A2 Cancel
090000A3 UseSelected AutosortSelected DropSelected GiveSelected SplitSelected ExamineSelected
080000A9 CreateShortcutToSelected
090000AA PreviousCompassItem NextCompassItem ClosestCompassItem PreviousSelection LastAttacker
         PreviousFellow NextFellow ToggleCombat
0D0000B2 HighAttack MediumAttack LowAttack
080000B5 EnterChat ToggleChat SavePosition
090000B8 OptionsPanel ResetView
0D0000BA CameraLeftRotate CameraRightRotate CameraRaise CameraLower CameraCloser CameraFarther
090000C0 FloorView
0C0000C1 MouseLook
090000C2 PreviousItem NextItem ClosestItem
0D0000C5 ShiftView
090000C6 MapView AutoRun DecreasePowerSetting IncreasePowerSetting
130000CA Pray Mock Teapot
100000CD SpecialAttack1 SpecialAttack2 SpecialAttack3 MissileAttack1 MissileAttack2 MissileAttack3
400000D3 CastSpell
120000D4 Flatulence
090000D5 FirstPersonView AllegiancePanel FellowshipPanel SpellbookPanel SpellComponentsPanel HousePanel
         AttributesPanel SkillsPanel MapPanel InventoryPanel
120000DF Demonet
400000E0 UseMagicStaff UseMagicWand
100000E2 Blink Bite
400000E4 TwitchSubstate1 TwitchSubstate2 TwitchSubstate3
090000E7 CaptureScreenshotToFile
800000E8 BowNoAmmo CrossBowNoAmmo
430000EA ShakeFistState PrayState BowDeepState ClapHandsState CrossArmsState ShiverState PointState
         WaveState AkimboState SaluteState ScratchHeadState TapFootState LeanState KneelState PleadState
420000F9 ATOYOT
430000FA SlouchState SurrenderState WoahState WindedState
090000FE AutoCreateShortcuts AutoRepeatAttacks AutoTarget AdvancedCombatInterface IgnoreAllegianceRequests
         IgnoreFellowshipRequests InvertMouseLook LetPlayersGiveYouItems AutoTrackCombatTargets
         DisplayTooltips AttemptToDeceivePlayers RunAsDefaultMovement StayInChatModeAfterSend
         RightClickToMouseLook VividTargetIndicator SelectSelf
1000010E SkillHealSelf SkillHealOther
09000110 PreviousMonster ClosestMonster NextPlayer PreviousPlayer ClosestPlayer
43000118 SnowAngelState
13000119 WarmHands
4300011A CurtseyState AFKState MeditateState
0900011D TradePanel
1000011E LogOut DoubleSlashLow DoubleSlashMed DoubleSlashHigh TripleSlashLow TripleSlashMed TripleSlashHigh
         DoubleThrustLow DoubleThrustMed DoubleThrustHigh TripleThrustLow TripleThrustMed TripleThrustHigh
         MagicPowerUp01Purple MagicPowerUp02Purple MagicPowerUp03Purple MagicPowerUp04Purple
         MagicPowerUp05Purple MagicPowerUp06Purple MagicPowerUp07Purple MagicPowerUp08Purple
         MagicPowerUp09Purple MagicPowerUp10Purple
13000135 Helper
40000136 Pickup5 Pickup10 Pickup15 Pickup20
1000013A HouseRecall
8000013B AtlatlCombat ThrownShieldCombat
4300013D SitState SitCrossleggedState SitBackState PointLeftState PointRightState TalktotheHandState
         PointDownState DrudgeDanceState PossumState ReadState ThinkerState HaveASeatState AtEaseState
1300014A NudgeLeft NudgeRight PointLeft PointRight PointDown Knock ScanHorizon DrudgeDance HaveASeat
10000153 LifestoneRecall
09000154 CharacterOptionsPanel SoundAndGraphicsPanel HelpfulSpellsPanel HarmfulSpellsPanel
         CharacterInformationPanel LinkStatusPanel VitaePanel ShareFellowshipXP ShareFellowshipLoot
         AcceptCorpseLooting IgnoreTradeRequests DisableWeather DisableHouseEffect SideBySideVitals
         ShowRadarCoordinates ShowSpellDurations MuteOnLosingFocus
10000165 Fishing MarketplaceRecall EnterPKLite
09000168 AllegianceChat AutomaticallyAcceptFellowshipRequests Reply MonarchReply PatronReply
         ToggleCraftingChanceOfSuccessDialog UseClosestUnopenedCorpse UseNextUnopenedCorpse
         IssueSlashCommand
10000171 AllegianceHometownRecall PKArenaRecall OffhandSlashHigh OffhandSlashMed OffhandSlashLow
         OffhandThrustHigh OffhandThrustMed OffhandThrustLow OffhandDoubleSlashLow OffhandDoubleSlashMed
         OffhandDoubleSlashHigh OffhandTripleSlashLow OffhandTripleSlashMed OffhandTripleSlashHigh
         OffhandDoubleThrustLow OffhandDoubleThrustMed OffhandDoubleThrustHigh OffhandTripleThrustLow
         OffhandTripleThrustMed OffhandTripleThrustHigh OffhandKick AttackHigh4 AttackMed4 AttackLow4
         AttackHigh5 AttackMed5 AttackLow5 AttackHigh6 AttackMed6 AttackLow6 PunchFastHigh PunchFastMed
         PunchFastLow PunchSlowHigh PunchSlowMed PunchSlowLow OffhandPunchFastHigh OffhandPunchFastMed
         OffhandPunchFastLow OffhandPunchSlowHigh OffhandPunchSlowMed OffhandPunchSlowLow WoahDuplicate2
"""


def _number() -> dict[int, str]:
    names: dict[int, str] = {}
    command = 0
    for word in _NUMBERING.split():
        if word[0].isdigit():
            command = int(word, 16)
        else:
            names[command] = word
            command += 1
    return names


NAMES: Final = _number()
_BY_INDEX: Final = {command & 0xFFFF: command for command in NAMES}
_BY_NAME: Final = {name.lower(): command for command, name in NAMES.items()}


def from_index(index: int) -> int:
    """The whole command, or 0 if none has this index."""
    return _BY_INDEX.get(index, 0)


def from_name(name: str) -> int:
    """The command, or 0 if none has this name. `BowDeep`, `bow deep` and `bow_deep` are the same."""
    return _BY_NAME.get("".join(filter(str.isalnum, name)).lower(), 0)


def is_emote(command: int) -> bool:
    """Whether this is a gesture or a pose that a player may choose."""
    return bool(command & CHAT_EMOTE) or CROUCH <= command <= SLEEPING
